import { copyFileSync, mkdirSync, mkdtempSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../../shared/errors.ts';
import { MAX_FILE_BYTES } from '../../shared/files.ts';
import { formatBytes } from '../../shared/format.ts';

export const DEMO_MODEL = 'demo/scripted';

export const DEMO_OBJECTIVE =
  'Turn data.csv into a chart: write a modular Python utility that loads the CSV, plots it with matplotlib, and exports a high-resolution PNG.';

/** A new folder that holds only the CSV. */
export function makeDemoProject(home: string, resources: string, csv: string | undefined): string {
  const source = csv ?? join(resources, 'demo', 'data.csv');
  const stat = statSync(source, { throwIfNoEntry: false });
  if (!stat?.isFile()) throw new Problem('usage', `There is no file ${source}.`);
  if (stat.size > MAX_FILE_BYTES)
    throw new Problem('usage', `${source} is over ${formatBytes(MAX_FILE_BYTES)}.`);
  mkdirSync(join(home, 'demos'), { recursive: true });
  const project = mkdtempSync(join(home, 'demos', 'chart-'));
  copyFileSync(source, join(project, 'data.csv'));
  return project;
}
