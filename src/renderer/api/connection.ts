import { type ClientLink, createORPCClient } from '@orpc/client';
import { RPCLink as PortLink } from '@orpc/client/message-port';
import { RPCLink as SocketLink } from '@orpc/client/websocket';
import { create } from 'zustand';
import type { Api } from '../../shared/contract.ts';
import { DESKTOP_SCHEME, PORT_MESSAGE, SOCKET_PATH } from '../../shared/doors.ts';
import { storedToken, takeToken } from './token.ts';

const RETRY_MS = 1000;

type Link = ClientLink<Record<never, never>>;

interface Connection {
  status: 'connecting' | 'open' | 'lost' | 'no-token';
  /** Whatever follows the server starts again when this grows. */
  openings: number;
}

export const useConnection = create<Connection>(() => ({ status: 'connecting', openings: 0 }));

export const isConnected = (): boolean => useConnection.getState().status === 'open';

let link: Link | null = null;

export const api: Api = createORPCClient({
  call: (...call) => link?.call(...call) ?? Promise.reject(new Error('There is no connection to Caisson.')),
});

function opened(fresh: Link): void {
  link = fresh;
  useConnection.setState(({ openings }) => ({ status: 'open', openings: openings + 1 }));
}

function connectPort(): void {
  const { port1, port2 } = new MessageChannel();
  postMessage(PORT_MESSAGE, '/', [port2]);
  opened(new PortLink({ port: port1 }));
  port1.start();
}

function connectSocket(): void {
  const retry = (status: Connection['status']) => {
    link = null;
    useConnection.setState({ status });
    setTimeout(connectSocket, RETRY_MS);
  };
  const token = storedToken();
  if (!token) return retry('no-token');
  const websocket = new WebSocket(`ws://${location.host}${SOCKET_PATH}`, token);
  websocket.addEventListener('open', () => opened(new SocketLink({ websocket })));
  websocket.addEventListener('close', () => retry('lost'));
}

export function connect(): void {
  if (location.protocol === `${DESKTOP_SCHEME}:`) return connectPort();
  takeToken();
  // A new address for the same port changes only the fragment, and so loads no new page.
  addEventListener('hashchange', takeToken);
  connectSocket();
}
