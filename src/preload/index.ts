import { ipcRenderer } from 'electron';
import { PORT_MESSAGE } from '../shared/doors.ts';

// The page gets nothing of Electron: only a port whose other end is passed on to main.
window.addEventListener('message', ({ source, data, ports: [port] }) => {
  if (source === window && data === PORT_MESSAGE && port) ipcRenderer.postMessage(PORT_MESSAGE, null, [port]);
});
