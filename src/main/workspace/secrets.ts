const SECRET_PATHS = [
  /(^|\/)(\.env(\.[^/]*)?|[^/]+\.env|\.envrc)$/i,
  /(^|\/)(id_(rsa|dsa|ecdsa|ed25519)(_sk)?|[._]netrc|\.pypirc|\.pgpass|\.git-credentials)$/i,
  /\.(p12|pfx|jks|keystore|ppk|kdbx|tfstate)$/i,
  /(^|\/)(\.ssh\/|\.gnupg\/|\.aws\/credentials$|\.kube\/config$|\.docker\/config\.json$)/i,
];
const SAMPLE = /[./](example|sample|template|dist|defaults)(\.env)?$/i;

/** Source code that mentions a key's header is not a key. */
const MAY_HOLD_KEY = /(^|\/)[^./]+$|\.(pem|key|json|asc|txt|p8)$/i;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/;
const REGISTRY_SETTINGS = /(^|\/)\.(npmrc|yarnrc\.yml)$/i;
const REGISTRY_TOKEN = /(_authToken|_auth|_password|npmAuthToken)\s*[=:]\s*["']?[^\s$"']/;
const INSPECTED_BYTES = 16 * 1024;

export const hasSecretName = (path: string): boolean =>
  SECRET_PATHS.some((pattern) => pattern.test(path)) && !SAMPLE.test(`/${path}`);

export function startsLikeSecret(path: string, start: Buffer): boolean {
  const pattern = REGISTRY_SETTINGS.test(path)
    ? REGISTRY_TOKEN
    : MAY_HOLD_KEY.test(path)
      ? PRIVATE_KEY
      : null;
  return pattern?.test(start.toString('latin1', 0, INSPECTED_BYTES)) ?? false;
}
