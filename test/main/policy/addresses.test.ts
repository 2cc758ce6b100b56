import { expect, test } from 'vitest';
import { isPublic } from '../../../src/main/policy/addresses.ts';
import { proxyFor } from '../../../src/main/sandbox/upstream.ts';

test('no spelling of a local address is public', () => {
  const v4 = [
    '0.0.0.0',
    '127.9.9.9',
    '10.1.2.3',
    '172.31.0.1',
    '192.168.0.1',
    '169.254.1.1',
    '100.64.0.1',
    '224.0.0.1',
    '255.255.255.255',
  ];
  const v6 = [
    '::',
    '::1',
    '::ffff:127.0.0.1',
    '::ffff:a00:1',
    'fe80::1',
    'fd00::1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    'ff02::1',
  ];
  expect([...v4, ...v6].filter(isPublic)).toEqual([]);
  expect(['203.0.113.5', '172.32.0.1', '2001:db8::1'].map(isPublic)).toEqual([true, true, true]);
});

test.each([
  ['', 'http://proxy.test:3128/'],
  ['other.test, .example.test', undefined],
  ['ample.test', 'http://proxy.test:3128/'],
  ['a.example.test:443', undefined],
  ['*', undefined],
])('with NO_PROXY=%j the proxy is %s', (exempt, proxy) => {
  const env = { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: exempt };
  expect(proxyFor(env, { host: 'a.example.test', port: 443 }, 'tunnel')?.href).toBe(proxy);
});
