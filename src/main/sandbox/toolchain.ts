import { plainText } from '../../shared/terminal-text.ts';
import type { Guest } from './guest.ts';

const MAX_BYTES = 2000;

const PROBE = String.raw`cd /
. /etc/os-release 2>/dev/null && printf '%s.' "$PRETTY_NAME"
command -v node >/dev/null && printf ' node %s' "$(node -v)"
python3 -Ic 'import importlib.util as u, platform
have = [m for m in ("pip", "pytest", "numpy", "pandas", "matplotlib") if u.find_spec(m)]
print(", python3", platform.python_version(), "(" + " ".join(have) + ")", end="")' 2>/dev/null
for tool in npm pnpm yarn uv git rg curl jq make gcc go cargo java ruby; do
  command -v $tool >/dev/null && printf ', %s' $tool
done`;

/** One line on what the sandbox's image has installed. */
export async function probeToolchain(guest: Guest): Promise<string> {
  let output = Buffer.alloc(0);
  await guest.exec({ command: PROBE, attribution: null, attended: false, cols: 120, rows: 40 }, (bytes) => {
    output = Buffer.concat([output, bytes]).subarray(0, MAX_BYTES);
  }).result;
  return plainText(output.toString()).trim();
}
