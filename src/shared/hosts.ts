/** `ask`: hold a new host's connection for the user. `open`: any public host. `away`: refuse, and defer questions. */
export const NETWORK_MODES = ['ask', 'open', 'away'] as const;
export type NetworkMode = (typeof NETWORK_MODES)[number];

/** `once` lasts for the running step. */
export const HOST_DECISIONS = ['once', 'session', 'project', 'no'] as const;
export type HostDecision = (typeof HOST_DECISIONS)[number];

export const HOST_PRESETS: ReadonlyMap<string, readonly string[]> = new Map([
  ['npm', ['registry.npmjs.org', 'registry.yarnpkg.com']],
  ['pypi', ['pypi.org', 'files.pythonhosted.org']],
  ['debian', ['deb.debian.org', 'security.debian.org']],
  ['crates', ['crates.io', 'index.crates.io', 'static.crates.io']],
  ['go', ['proxy.golang.org', 'sum.golang.org']],
]);

/** What a rule with no port covers. */
const WEB_PORTS = [80, 443];

export interface Target {
  /** A name in lower-case ASCII, or an address. An IPv6 address has no brackets. */
  host: string;
  port: number;
}

export interface HostRequest extends Target {
  /** The loopback, private or link-local address that the name leads to, which needs permitting too. */
  address: string | null;
}

/** One host and port's share of a step, or of a session. */
export interface Traffic extends Target {
  allowed: boolean;
  /** Why the last connection was refused, or failed. */
  error: string | null;
  /** The private address for which it was refused. */
  address?: string;
  connections: number;
  sent: number;
  received: number;
}

export const formatTarget = ({ host, port }: { host: string; port: number | null }): string =>
  `${host.includes(':') ? `[${host}]` : host}${port === null ? '' : `:${port}`}`;

/** One spelling for each host, so that `0x7f.1` or `Example.COM.` cannot pass for something else. */
export function parseHost(text: string): { host: string; port: number | null } | null {
  const [, name = '', digits] = /^(\[[\da-f:.]+\]|[^\s/:@?#[\]\\%*]+)(?::(\d{1,5}))?$/i.exec(text) ?? [];
  const port = digits === undefined ? null : Number(digits);
  const host = URL.parse(`http://${name}`)?.hostname.replace(/^\[|\]$|\.$/g, '');
  const isValid =
    host &&
    /^[\w.:-]{1,253}$/.test(host) &&
    !host.split('.').includes('') &&
    (port === null || (port > 0 && port < 65_536));
  return isValid ? { host, port } : null;
}

/** A preset's name, `HOST[:PORT]` or `*.DOMAIN[:PORT]` in its one spelling; null for anything else. */
export function parseRule(given: string): string | null {
  const text = given.trim().toLowerCase();
  if (HOST_PRESETS.has(text)) return text;
  const wildcard = text.startsWith('*.') ? '*.' : '';
  const parsed = parseHost(text.slice(wildcard.length));
  if (!parsed || (wildcard && !/\.[^.]*[a-z][^.]*$/.test(parsed.host))) return null;
  return wildcard + formatTarget(parsed);
}

export const RULE_FORMS = `HOST[:PORT], *.DOMAIN[:PORT], or one of ${[...HOST_PRESETS.keys()].join(', ')}`;

export function permits(rules: Iterable<string>, { host, port }: Target): boolean {
  return [...rules]
    .flatMap((rule) => HOST_PRESETS.get(rule) ?? rule)
    .some((rule) => {
      const parsed = parseHost(rule.replace(/^\*\./, ''));
      if (!parsed || !(parsed.port === null ? WEB_PORTS.includes(port) : parsed.port === port)) return false;
      return rule.startsWith('*.') ? host.endsWith(`.${parsed.host}`) : host === parsed.host;
    });
}

/** Adds to the entry for the same target and verdict, or starts one. */
export function addTraffic(all: Traffic[], more: Traffic): Traffic[] {
  const index = all.findIndex(
    ({ host, port, allowed }) => host === more.host && port === more.port && allowed === more.allowed,
  );
  const old = all[index];
  if (!old) return [...all, more];
  return all.with(index, {
    ...old,
    address: more.address ?? old.address,
    error: more.connections > 0 ? more.error : old.error,
    connections: old.connections + more.connections,
    sent: old.sent + more.sent,
    received: old.received + more.received,
  });
}
