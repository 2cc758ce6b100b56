import { Problem } from '../../shared/errors.ts';
import type { Endpoint } from './endpoint.ts';
import type { ProviderFailure } from './failure.ts';
import { isSecret } from './keys/keys.ts';
import { ContextOverflow } from './model.ts';
import { overflowIn } from './overflow.ts';
import { howToGiveKey } from './providers.ts';

export interface Diagnosis {
  /** One line, for showing beside a back-off. */
  reason: string;
  /** How many attempts this kind of failure deserves, the first included. */
  attempts: number;
  /** What to reject with when they are used up. */
  problem: Problem;
}

/** About two minutes of back-off. */
const PATIENT_ATTEMPTS = 9;
/** Under two seconds: a server of the user's that is not listening will not start by itself. */
const BRIEF_ATTEMPTS = 3;
const MAX_QUOTED_CHARACTERS = 400;

// Google words a per-minute limit as "exceeded your current quota" too, so that phrase tells nothing.
const OUT_OF_CREDIT =
  /insufficient[_ ](quota|credits|balance)|credit balance|credits are depleted|billing_(hard_limit|error)|spend(ing)? (limit|cap)|API usage limits|"quotaId":\s*"\w*PerDay/i;
const BAD_KEY = /API_KEY_INVALID/;
const UNTRUSTED_SERVER = /CERT|SSL|TLS|SIGNATURE|EPROTO/;
const ABSENT_SERVER = /^(ECONNREFUSED|ENOTFOUND|EHOSTUNREACH|ENETUNREACH)$/;

export function diagnose(failure: ProviderFailure, endpoint: Endpoint): Diagnosis {
  const { provider, url } = endpoint;
  const { status, systemCode = '', body = '' } = failure.evidence;
  const reason = describe(failure, endpoint);
  const checkAddress = `Check that a server is running at ${url}, or set ${provider.urlVariable}.`;
  const verdict = (kind: Problem['kind'], remedy: string, attempts = 1): Diagnosis => ({
    reason,
    attempts,
    problem: new Problem(kind, `${reason}. ${remedy}`),
  });

  const overflow = overflowIn(failure);
  if (overflow) {
    const message = `The conversation is too long for the model. ${reason}.`;
    return { reason, attempts: 1, problem: new ContextOverflow(message, overflow.window) };
  }
  if (status === 402 || OUT_OF_CREDIT.test(body)) {
    return verdict('usage', 'The account is out of credit or quota. Add some, or choose another model.');
  }
  if (status === 401 || BAD_KEY.test(body)) {
    return verdict('usage', `The key is missing or was not accepted. ${howToGiveKey(provider)}`);
  }
  if (status === 403) return verdict('usage', 'Check that the key may use this model, or choose another.');
  if (status === 404)
    return verdict('usage', `Check the model's name, and that ${url} is the API's address.`);
  if (status === 200)
    return verdict('usage', `Set ${provider.urlVariable} to an API that streams its replies.`);
  if (status !== undefined && status < 400) {
    return verdict('usage', `Redirects are not followed. Set ${provider.urlVariable} to the final address.`);
  }
  if (status !== undefined && status < 500 && ![408, 409, 429].includes(status)) {
    return verdict('failed', 'The request was refused. Try another model or thinking level.');
  }
  if (UNTRUSTED_SERVER.test(systemCode)) {
    return verdict('usage', `Check ${url}, and set NODE_EXTRA_CA_CERTS if it has a private certificate.`);
  }
  if (ABSENT_SERVER.test(systemCode)) {
    return provider.kind === 'hosted' && url === provider.defaultUrl
      ? verdict('failed', 'Check the network connection.', PATIENT_ATTEMPTS)
      : verdict('usage', checkAddress, BRIEF_ATTEMPTS);
  }
  return verdict('failed', 'Try again later, or choose another model.', PATIENT_ATTEMPTS);
}

function describe({ message, evidence }: ProviderFailure, { provider, key }: Endpoint): string {
  // Servers quote the key that they refuse. It is masked before the cut, which could leave half of it.
  const masked = key !== null && isSecret(key) ? message.replaceAll(key, '[key]') : message;
  const quoted = masked
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .slice(0, MAX_QUOTED_CHARACTERS)
    .replace(/[. ]+$/, '');
  return `${provider.label}${evidence.status ? ` answered ${evidence.status}` : ''}: ${quoted}`;
}
