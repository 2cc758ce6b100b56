import { EventEmitter } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import type * as Electron from 'electron';

// Only what Caisson uses. Each part is checked against Electron's own types; its behaviour is from the docs.

type Part<Whole, Names extends keyof Whole> = Pick<Whole, Names> & Record<string, unknown>;

const emitting = <Members extends object>(members: Members) => Object.assign(new EventEmitter(), members);

export type Frame = Pick<Electron.WebFrameMain, 'url'>;

/** Whether a listener prevented the event's default. */
export function isPrevented(emitter: EventEmitter, name: string): boolean {
  let prevented = false;
  emitter.emit(name, { preventDefault: () => (prevented = true) } satisfies Partial<Electron.Event>);
  return prevented;
}

/** Main's end of a port: it delivers nothing until it is started. */
function mainPort(port: MessagePort) {
  const emitter = emitting({
    start: () =>
      port.addEventListener('message', (event) =>
        emitter.emit('message', { data: (event as MessageEvent).data }),
      ),
    postMessage: (message) => port.postMessage(message),
    close: () => port.close(),
  } satisfies Part<Electron.MessagePortMain, 'start' | 'postMessage' | 'close'>) as EventEmitter;
  port.addEventListener('close', () => emitter.emit('close'));
  return emitter;
}

export function makeElectron({ isFirstInstance }: { isFirstInstance: boolean }) {
  const ready = Promise.withResolvers<void>();
  const seen = {
    paths: {} as Record<string, string>,
    schemes: [] as Electron.CustomScheme[],
    pages: new Map<string, Parameters<Electron.Protocol['handle']>[1]>(),
    windows: [] as BrowserWindow[],
    errors: [] as string[],
    openedOutside: [] as string[],
    isReady: false,
    exitCode: Promise.withResolvers<number | undefined>(),
  };

  const app: EventEmitter = emitting({
    setPath: (name, path) => void (seen.paths[name] = path),
    requestSingleInstanceLock: () => isFirstInstance,
    whenReady: () => ready.promise,
    quit() {
      if (!isPrevented(app, 'will-quit')) seen.exitCode.resolve(0);
    },
    exit: (code) => seen.exitCode.resolve(code),
  } satisfies Part<Electron.App, 'setPath' | 'requestSingleInstanceLock' | 'whenReady' | 'quit' | 'exit'>);

  const protocol = {
    registerSchemesAsPrivileged(schemes) {
      if (seen.isReady) throw new Error('Schemes must be registered before the app is ready.');
      seen.schemes.push(...schemes);
    },
    handle: (scheme, handler) => void seen.pages.set(scheme, handler),
  } satisfies Part<Electron.Protocol, 'registerSchemesAsPrivileged' | 'handle'>;

  const dialog = {
    showErrorBox: (title, content) => void seen.errors.push(`${title}: ${content}`),
    showOpenDialog: async () => ({ canceled: false, filePaths: ['/picked'] }),
  } satisfies Part<Electron.Dialog, 'showErrorBox' | 'showOpenDialog'>;

  class BrowserWindow implements Pick<
    Electron.BrowserWindow,
    'loadURL' | 'isDestroyed' | 'isMinimized' | 'restore' | 'focus'
  > {
    readonly options: Electron.BrowserWindowConstructorOptions;
    state: 'minimized' | 'shown' | 'focused' = 'shown';
    onOpen?: Parameters<Electron.WebContents['setWindowOpenHandler']>[0];
    onRequest?: Parameters<Electron.Session['setPermissionRequestHandler']>[0];
    onCheck?: Parameters<Electron.Session['setPermissionCheckHandler']>[0];
    readonly webContents = emitting({
      mainFrame: { url: 'about:blank' },
      setWindowOpenHandler: (handler) => void (this.onOpen = handler),
      session: {
        setPermissionRequestHandler: (handler) => void (this.onRequest = handler),
        setPermissionCheckHandler: (handler) => void (this.onCheck = handler),
      } satisfies Part<Electron.Session, 'setPermissionRequestHandler' | 'setPermissionCheckHandler'>,
    } satisfies Part<Electron.WebContents, 'setWindowOpenHandler'>);

    constructor(options: Electron.BrowserWindowConstructorOptions) {
      if (!seen.isReady) throw new Error('Cannot create a window before the app is ready.');
      this.options = options;
      seen.windows.push(this);
    }

    loadURL = async (url: string) => void (this.webContents.mainFrame.url = url);
    isDestroyed = () => false;
    isMinimized = () => this.state === 'minimized';
    restore = () => void (this.state = 'shown');
    focus = () => void (this.state = this.isMinimized() ? this.state : 'focused');
  }

  const shell = {
    openExternal: async (url) => void seen.openedOutside.push(url),
  } satisfies Part<Electron.Shell, 'openExternal'>;

  const ipcMain = new EventEmitter();
  const nativeTheme = { shouldUseDarkColors: false } satisfies Partial<Electron.NativeTheme>;

  return {
    seen,
    inMain: { app, protocol, dialog, ipcMain, nativeTheme, shell, BrowserWindow },
    inPreloadOf: (senderFrame: Frame | null) => ({
      ipcRenderer: {
        postMessage(channel, message, ports = []) {
          ipcMain.emit(channel, { senderFrame, ports: ports.map(mainPort) }, message);
        },
      } satisfies Part<Electron.IpcRenderer, 'postMessage'>,
    }),
    becomeReady() {
      seen.isReady = true;
      ready.resolve();
    },
  };
}
