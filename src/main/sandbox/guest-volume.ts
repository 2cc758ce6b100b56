import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type Docker from 'dockerode';
import { Problem } from '../../shared/errors.ts';
import { GUEST_FOLDER } from '../../shared/guest-protocol.ts';
import { sha256 } from '../trace/blobs.ts';
import { LABEL, orMissing, tarOf } from './engine.ts';
import type { Image, Progress } from './image.ts';

export const TARGET_LABEL = `${LABEL}.guest-volume`;
const NODE_ARCH: Record<string, string> = { amd64: 'x64', arm64: 'arm64' };

function guestFiles(guestFolder: string, arch: string) {
  const read = (name: string, as = name) => ({
    name: as,
    bytes: readFileSync(join(guestFolder, name)),
    mode: 0o644,
  });
  const files = [read('guest.cjs'), read('prime.py'), read(`pty-${arch}.node`, 'pty.node')];
  const hash = sha256(Buffer.concat(files.map(({ bytes }) => bytes))).slice(0, 16);
  return { files, name: `caisson-guest-${hash}` };
}

export const guestVolumeNames = (guestFolder: string): string[] =>
  Object.values(NODE_ARCH).map((arch) => guestFiles(guestFolder, arch).name);

// A volume cannot be renamed or relabelled once it is filled. So the one that bears the guest's hash
// is empty, is made last, and points to the filled one. Of two racing installs, the first to make it wins.
async function targetOf(docker: Docker, name: string): Promise<string | null> {
  const target = (await orMissing(docker.getVolume(name).inspect()))?.Labels?.[TARGET_LABEL];
  if (!target || (await orMissing(docker.getVolume(target).inspect()))) return target ?? null;
  await orMissing(docker.getVolume(name).remove());
  return null;
}

/** The volume that holds this build's guest and a Node for it, installed if need be. */
export async function guestVolume(docker: Docker, guestFolder: string, image: Image, onProgress: Progress) {
  const arch = NODE_ARCH[image.architecture];
  if (!arch)
    throw new Problem('usage', `The image is for ${image.architecture}; Caisson needs amd64 or arm64.`);
  const { files, name } = guestFiles(guestFolder, arch);
  const installed = await targetOf(docker, name);
  if (installed) return installed;

  onProgress('Installing the guest in the engine.');
  const { hostNode, nodeFromImage, OFFICIAL_NODE_IMAGE } = await import('./guest-node.ts');
  const node = (await hostNode(arch)) ?? (await nodeFromImage(docker, OFFICIAL_NODE_IMAGE, onProgress));
  const filled = `${name}-${randomBytes(4).toString('hex')}`;
  await docker.createVolume({ Name: filled, Labels: { [LABEL]: 'guest' } });
  const carrier = await docker.createContainer({
    Image: image.id,
    Cmd: ['true'],
    Labels: { [LABEL]: 'install' },
    HostConfig: { NetworkMode: 'none', Binds: [`${filled}:${GUEST_FOLDER}`] },
  });
  try {
    const archive = await tarOf([...files, { name: 'node', bytes: node, mode: 0o755 }]);
    await carrier.putArchive(archive, { path: GUEST_FOLDER });
  } finally {
    await carrier.remove({ v: true });
  }
  await docker.createVolume({ Name: name, Labels: { [LABEL]: 'guest', [TARGET_LABEL]: filled } });
  const winner = (await targetOf(docker, name)) ?? filled;
  if (winner !== filled) await docker.getVolume(filled).remove();
  return winner;
}
