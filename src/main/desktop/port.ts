import { RPCHandler } from '@orpc/server/message-port';
import { ipcMain, type WebContents } from 'electron';
import { PORT_MESSAGE } from '../../shared/doors.ts';
import type { Router } from '../api/router.ts';
import { isOwnPage } from './scheme.ts';

/** Serves the router on each port that the window's own top frame sends. */
export function acceptPorts(router: Router, contents: WebContents): void {
  const calls = new RPCHandler(router);
  ipcMain.on(PORT_MESSAGE, ({ senderFrame, ports: [port] }) => {
    if (!port) return;
    if (senderFrame !== contents.mainFrame || !isOwnPage(senderFrame.url)) return port.close();
    calls.upgrade(port);
    port.start();
  });
}
