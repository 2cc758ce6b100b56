// Gets a Node that runs TypeScript, then hands over to main.ts.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { CHECKOUT_NODE, CHECKOUT_NODE_PREFIX, hasCheckoutNode, rerunOn } from './checkout-node.js';

function installCheckoutNode() {
  const need = `Caisson needs Node 22.14 or later, not ${process.version}.`;
  if (!spawnSync('micromamba', ['--version']).error) {
    console.error(`${need} Installing Node 24 into .cache/node.`);
    rmSync(CHECKOUT_NODE_PREFIX, { recursive: true, force: true });
    const create = ['create', '-qy', '-p', CHECKOUT_NODE_PREFIX, '--override-channels', '-c', 'conda-forge'];
    if (spawnSync('micromamba', [...create, 'nodejs=24'], { stdio: ['ignore', 2, 2] }).status === 0) return;
    rmSync(CHECKOUT_NODE_PREFIX, { recursive: true, force: true });
  }
  console.error(`${need} Get it with: nvm install 24`);
  process.exit(2);
}

// SQLite's addon segfaults without Node-API 10, which came with Node 22.14.
if (Number(process.versions.napi) < 10) {
  if (!hasCheckoutNode()) installCheckoutNode();
  rerunOn(CHECKOUT_NODE);
} else if (process.features.typescript) {
  await import('./main.ts');
} else {
  // In the environment, because the build and the linter's configuration are TypeScript too.
  const flags = '--experimental-strip-types --disable-warning=ExperimentalWarning';
  process.env.NODE_OPTIONS = `${process.env.NODE_OPTIONS || ''} ${flags}`;
  rerunOn(process.execPath);
}
