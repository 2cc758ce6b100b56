import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ChatMessage, Json, ReplyPart } from '../../shared/conversation.ts';
import type { Model } from '../models/model.ts';
import { DEMO_MODEL } from './demo-project.ts';

// Only these replies are scripted. The calls in them take the same road as any model's.

interface Line {
  text: string;
  calls?: [name: string, input: Json][];
}

const PLAN = {
  summary:
    'A small package, chartkit, with one module each to load, plot and export, and a command that joins them.',
  tasks: [
    {
      title: 'Load the CSV into labels and numeric series',
      check: `python3 -c "from chartkit.load import load_table; print(load_table('data.csv').describe())"`,
    },
    {
      title: 'Plot each series on a panel of its own',
      check: `python3 -c "from chartkit import load, plot; t = load.load_table('data.csv'); assert len(plot.draw(t, 'test').axes) == len(t.columns)"`,
    },
    {
      title: 'Export a PNG at least 3000 pixels wide',
      check: `python3 -m chartkit data.csv chart.png && python3 -c "from PIL import Image; w = Image.open('chart.png').width; assert w >= 3000, f'only {w} pixels wide'"`,
    },
  ],
  files: ['chartkit/', 'chart.png'],
};

const ANALYSIS: Line[] = [
  {
    text: 'First a look at the data.',
    calls: [['bash', { command: 'head -n 5 data.csv && wc -l data.csv' }]],
  },
  { text: 'Here is a plan, with a check for each task.', calls: [['propose_plan', PLAN]] },
];
const CORRECTED: Line = {
  text: "This demo's replies are scripted, so the plan stays as it is. A real model would revise it.",
  calls: [['propose_plan', PLAN]],
};
const OFF_SCRIPT: Line = {
  text: "This demo's script has ended. Start a session with a real model to go further.",
};

function execution(resources: string): Line[] {
  const write = (name: string, change = (source: string) => source): [string, Json] => [
    'write',
    {
      path: `chartkit/${name}`,
      content: change(readFileSync(join(resources, 'demo', 'chartkit', name), 'utf8')),
    },
  ];
  const [sharp, blurry] = ['DOTS_PER_INCH = 300', 'DOTS_PER_INCH = 100'];
  return [
    { text: 'The loader comes first.', calls: [write('__init__.py'), write('load.py')] },
    { text: 'The loader is ready for its check.' },
    { text: 'Now the plot.', calls: [write('plot.py')] },
    { text: 'The plot is ready for its check.' },
    {
      text: 'Last, the export and the command.',
      calls: [write('export.py', (source) => source.replace(sharp, blurry)), write('__main__.py')],
    },
    { text: 'The export is ready for its check.' },
    {
      text: 'The picture is too small at 100 dots per inch. Raising it to 300.',
      calls: [['edit', { path: 'chartkit/export.py', old: blurry, new: sharp }]],
    },
    { text: '`python3 -m chartkit data.csv chart.png` draws the chart at 300 dots per inch.' },
  ];
}

function nextLine(messages: ChatMessage[], resources: string): Line {
  const approval = messages.findIndex(
    (message) => message.role === 'user' && message.text.includes('The plan is approved.'),
  );
  const since = messages.slice(approval + 1);
  const replies = since.filter(({ role }) => role === 'assistant').length;
  if (approval === -1) return ANALYSIS[replies] ?? CORRECTED;
  // The script knows one failure. On any other it must not talk as if all were well.
  const failedEarlier = since.some(
    (message) => message.role === 'user' && /The check of task [12] failed/.test(message.text),
  );
  if (failedEarlier)
    return { text: 'The script has no repair for this failure. Its output says what is wrong with the CSV.' };
  return execution(resources)[replies] ?? OFF_SCRIPT;
}

export const demoModel = (resources: string): Model => ({
  id: DEMO_MODEL,
  contextWindow: async () => null,
  async reply({ messages }, hooks) {
    const { text, calls = [] } = nextLine(messages, resources);
    hooks.onDelta('text', text);
    const parts = calls.map(([name, input], index): ReplyPart => ({
      type: 'call',
      id: `demo_${messages.length}_${index}`,
      name,
      input: JSON.stringify(input),
    }));
    return {
      model: DEMO_MODEL,
      parts: [{ type: 'text', text }, ...parts],
      finish: 'complete',
      usage: null,
      cost: 0,
    };
  },
});
