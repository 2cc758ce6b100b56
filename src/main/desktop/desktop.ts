import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { type Caisson, openCaisson } from '../api/caisson.ts';
import { dataFolder } from '../trace/home.ts';
import { acceptPorts } from './port.ts';
import { declareScheme, servePages } from './scheme.ts';
import { bringForward, openWindow, pickFolder } from './window.ts';

export function startDesktop(root: string): void {
  // The lock lives in this folder, so there is one app for each data folder.
  const profile = join(dataFolder(process.env), 'desktop');
  mkdirSync(profile, { recursive: true, mode: 0o700 });
  app.setPath('userData', profile);
  if (!app.requestSingleInstanceLock()) return app.quit();

  declareScheme();
  app.on('window-all-closed', () => app.quit());
  app
    .whenReady()
    .then(() => open(root))
    .catch((error: unknown) => {
      dialog.showErrorBox('Caisson could not start', messageOf(error));
      app.exit(1);
    });
}

function open(root: string): void {
  servePages(join(root, 'out', 'renderer'));
  const window = openWindow(join(root, 'out', 'preload', 'index.cjs'));
  const caisson = openCaisson({ root, presence: 'terminal', pickFolder: () => pickFolder(window) });
  acceptPorts(caisson.router, window.webContents);
  app.on('second-instance', () => {
    if (!window.isDestroyed()) bringForward(window);
  });
  closeOnQuit(caisson);
}

/** Quitting waits until runs are recorded as stopped and their sandboxes have ended. */
function closeOnQuit(caisson: Caisson): void {
  let closing: Promise<void> | undefined;
  app.on('will-quit', (event) => {
    event.preventDefault();
    closing ??= caisson.close().then(
      () => app.exit(0),
      (error: unknown) => {
        console.error(error);
        app.exit(1);
      },
    );
  });
}
