import { emitKeypressEvents, type Key as Keypress } from 'node:readline';
import { plainText } from '../../shared/terminal-text.ts';

/** `name` is such as `ctrl+a`, `alt+enter` or `left`; for what is typed or pasted it is `text`. */
export interface Key {
  name: string;
  text: string;
}

function keyOf(text: string | undefined, { name = '', ctrl, meta }: Keypress): Key {
  if (text && !ctrl && !meta && text >= ' ' && text !== '\x7f') return { name: 'text', text };
  const modifier = ctrl ? 'ctrl+' : meta && name !== 'escape' ? 'alt+' : '';
  return { name: modifier + (name === 'return' ? 'enter' : name), text: '' };
}

/** Reads keys until the result is called. A bracketed paste is one key, so its newlines send nothing. */
export function readKeys(input: NodeJS.ReadStream, onKey: (key: Key) => void): () => void {
  let pasted: string[] | null = null;
  const onKeypress = (text: string | undefined, press: Keypress) => {
    if (press.name === 'paste-start') pasted = [];
    else if (!pasted) onKey(keyOf(text, press));
    else if (press.name !== 'paste-end') pasted.push(press.sequence ?? '');
    else {
      onKey({ name: 'text', text: plainText(pasted.join('').replace(/\r\n?/g, '\n')) });
      pasted = null;
    }
  };
  emitKeypressEvents(input);
  input.setRawMode(true).on('keypress', onKeypress).resume();
  return () => {
    input.off('keypress', onKeypress).pause();
    // The terminal may have hung up.
    if (input.readable) input.setRawMode(false);
  };
}
