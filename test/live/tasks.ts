import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface LiveTask {
  name: string;
  prompt: string;
  files: Record<string, string>;
  /** Judged from the project after apply, or from a fact that the model could learn only by a tool. */
  solved: (result: { project: string; reply: string }) => boolean;
}

const contentOf = (project: string, path: string): string =>
  existsSync(join(project, path)) ? readFileSync(join(project, path), 'utf8') : '';

export const TASKS: LiveTask[] = [
  {
    name: 'write',
    prompt: 'Write the file hello.txt with the content: Hello from Caisson',
    files: { 'README.md': '# Greetings\n' },
    solved: ({ project }) => contentOf(project, 'hello.txt').includes('Hello from Caisson'),
  },
  {
    name: 'read',
    prompt: 'Read the file at the path "notes.txt" and tell me the name of the ship.',
    files: { 'notes.txt': 'The ship is called Marmalade.\n' },
    solved: ({ reply }) => /marmalade/i.test(reply),
  },
  {
    name: 'bash',
    prompt: 'Use bash to run the command "python3 answer.py" and tell me the number that it prints.',
    files: { 'answer.py': 'print(137 * 61)\n' },
    solved: ({ reply }) => /8,?357/.test(reply),
  },
  {
    name: 'edit',
    prompt: 'Edit the file at the path "settings.ini": replace the old text "8080" with the new text "9090".',
    files: { 'settings.ini': 'name = demo\nport = 8080\n' },
    solved: ({ project }) => contentOf(project, 'settings.ini') === 'name = demo\nport = 9090\n',
  },
];
