import { existsSync } from 'node:fs';
import { ScriptFailure } from '../support/failure.ts';
import { findProgram } from '../support/programs.ts';
import { ensureDebianProgram, isDebian } from './debian.ts';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome'];
const APPLICATIONS = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The path of a browser for Playwright. */
export async function ensureChromium(): Promise<string> {
  const chosen = process.env.CHROMIUM;
  if (chosen && !existsSync(chosen))
    throw new ScriptFailure(`CHROMIUM names ${chosen}, which does not exist.`, 2);
  const found = [chosen, ...PROGRAMS.map(findProgram), ...APPLICATIONS].find(
    (path) => path && existsSync(path),
  );
  if (found) return found;
  if (isDebian()) return ensureDebianProgram('chromium');
  throw new ScriptFailure(
    process.platform === 'darwin'
      ? 'The tests need a browser. Run: brew install --cask google-chrome'
      : 'The tests need Chromium or Chrome. Install one, or set CHROMIUM to its path.',
  );
}
