import { expect, test } from 'vitest';
import { parseRule, permits } from '../../src/shared/hosts.ts';

test.each([
  [' Example.COM. ', 'example.com'],
  ['bücher.example:8443', 'xn--bcher-kva.example:8443'],
  ['0x7f.1:80', '127.0.0.1:80'],
  ['[0:0::1]:22', '[::1]:22'],
  ['*.example.com', '*.example.com'],
  ['NPM', 'npm'],
  ...[
    '*',
    '*.com',
    '*.1.2.3',
    'a*.example.com',
    'https://example.com',
    'example.com/path',
    'user@example.com',
    'a:0',
    'a:70000',
    'a b',
    '',
  ].map((text) => [text, null]),
])('%j as a rule is %j', (text, rule) => {
  expect(parseRule(text!)).toBe(rule);
});

test.each([
  ['example.com', 'example.com', 443, true],
  ['example.com', 'example.com', 22, false],
  ['example.com:22', 'example.com', 443, false],
  ['example.com', 'a.example.com', 443, false],
  ['*.example.com', 'a.b.example.com', 80, true],
  ['*.example.com', 'badexample.com', 80, false],
  ['[::1]:22', '::1', 22, true],
  ['npm', 'npm', 443, false],
])('%s covers %s:%i: %s', (rule, host, port, expected) => {
  expect(permits([rule], { host, port })).toBe(expected);
});
