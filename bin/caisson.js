#!/usr/bin/env node
// SQLite's addon segfaults without Node-API 10 (Node 22.14), so nothing loads before this check.
const nodeIsNewEnough = Number(process.versions.napi) >= 10;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

if (nodeIsNewEnough) {
  const cli = new URL('../out/cli/main.js', import.meta.url);
  if (!process.getBuiltinModule('fs').existsSync(cli)) refuse('Caisson is not built. Run: npm run build');
  process.getBuiltinModule('module').enableCompileCache();
  await import(cli.href);
} else {
  // Only a checkout has scripts/ and a Node of its own.
  const checkout = await import('../scripts/checkout-node.js').catch(() => undefined);
  if (checkout && checkout.hasCheckoutNode()) checkout.rerunOn(checkout.CHECKOUT_NODE);
  else refuse(`Caisson needs Node 22.14 or later, not ${process.version}. Get it with: nvm install 24`);
}
