import { BrowserWindow, dialog, nativeTheme, shell } from 'electron';
import { isPreviewUrl } from '../../shared/preview.ts';
import { PAGE_URL } from './scheme.ts';

/** The page gets no Node and no permission, and can neither leave nor open a window. A preview goes to the user's browser. */
export function openWindow(preload: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Caisson',
    width: 1440,
    height: 900,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    // The page's own background, so that the window can show at once without a flash.
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16171a' : '#ffffff',
    webPreferences: {
      preload,
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      webviewTag: false,
      // It would download dictionaries.
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.session.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  webContents.session.setPermissionCheckHandler(() => false);
  webContents.setWindowOpenHandler(({ url }) => {
    if (isPreviewUrl(url))
      shell
        .openExternal(url)
        .catch((error: unknown) => dialog.showErrorBox('Caisson could not open your browser', String(error)));
    return { action: 'deny' };
  });
  webContents.on('will-frame-navigate', (event) => event.preventDefault());
  void window.loadURL(PAGE_URL).catch((error: unknown) => {
    // A window that closes while it loads rejects too.
    if (!window.isDestroyed()) dialog.showErrorBox('Caisson could not open its page', String(error));
  });
  return window;
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}

export async function pickFolder(window: BrowserWindow): Promise<string | null> {
  const { filePaths } = await dialog.showOpenDialog(window, {
    properties: ['openDirectory', 'createDirectory'],
  });
  return filePaths[0] ?? null;
}
