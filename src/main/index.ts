import { resolve } from 'node:path';
import { startDesktop } from './desktop/desktop.ts';

// This runs as out/main/index.js.
startDesktop(resolve(import.meta.dirname, '../..'));
