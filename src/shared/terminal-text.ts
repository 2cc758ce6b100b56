/* oxlint-disable no-control-regex -- control characters are this file's subject */

// Strings (OSC, DCS and the like), control sequences, and the short escapes.
const ESCAPES = /\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]/g;
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/g;
const BIDI_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** Terminal output as it reads: no escapes, and of a line that was redrawn only its last state. */
export function plainText(output: string): string {
  return output
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => line.split('\r').findLast((state) => state !== '') ?? '')
    .join('\n')
    .replace(CONTROLS, '');
}

/** Text that cannot steer a terminal or reorder itself: controls are shown, not obeyed. Tabs and newlines stay. */
export function inert(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(CONTROLS, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`)
    .replace(BIDI_CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16)}`);
}

/** Inert text on one line, for a name or a title. */
export const inertLine = (text: string): string => inert(text).replaceAll('\n', '\\n');
