import { join } from 'node:path';
import { build, type Plugin } from 'rolldown';
import { ROOT } from '../support/paths.ts';

/** Native code stays in node_modules, with the packages that find it. */
const EXTERNAL = ['better-sqlite3', '@napi-rs/keyring', 'bufferutil', 'utf-8-validate'];

const HEAVY_PARTS =
  /node_modules[\\/]((?:dockerode[\\/]lib[\\/](?:session|buildkit)|docker-modem[\\/]lib[\\/]ssh))\.js$/;

/** dockerode loads gRPC and SSH at once, which takes longer than all the rest of start-up. Here they load when called. */
const lazyDockerParts: Plugin = {
  name: 'lazy-docker-parts',
  load(id) {
    const part = HEAVY_PARTS.exec(id)?.[1]?.replaceAll('\\', '/');
    if (!part) return null;
    const real = `require('node:module').createRequire(require.resolve('dockerode'))(${JSON.stringify(part)})`;
    return `module.exports = new Proxy(function () {}, {
      apply: (_, self, args) => ${real}.apply(self, args),
      get: (_, name) => ${real}[name],
    });`;
  },
};

export async function buildCli(): Promise<void> {
  await build({
    input: join(ROOT, 'src/cli/main.ts'),
    platform: 'node',
    cwd: ROOT,
    external: EXTERNAL,
    plugins: [lazyDockerParts],
    output: { dir: join(ROOT, 'out/cli'), format: 'esm', cleanDir: true },
  });
}
