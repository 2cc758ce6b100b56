#!/usr/bin/env node
// Runs on any Node. On one that is too old SQLite's addon would segfault, so nothing loads before this check.
const [major, minor] = process.versions.node.split('.').map(Number);

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (major > 22 || (major === 22 && minor >= 12)) {
  const cli = new URL('../out/cli/main.js', import.meta.url);
  if (!process.getBuiltinModule('fs').existsSync(cli)) refuse('Caisson is not built. Run: npm run build');
  process.getBuiltinModule('module').enableCompileCache();
  await import(cli.href);
} else {
  // Only a checkout has scripts/ and a Node of its own.
  const checkout = await import('../scripts/checkout-node.js').catch(() => undefined);
  if (checkout && checkout.hasCheckoutNode()) checkout.rerunOn(checkout.CHECKOUT_NODE);
  else refuse(`Caisson needs Node 22.12 or later, not ${process.version}. Get it with: nvm install 24`);
}
