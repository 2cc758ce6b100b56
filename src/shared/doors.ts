// How the page reaches the router: over a WebSocket in a browser, over a message port on the desktop.

export const SOCKET_PATH = '/api';

/** Starts the fragment of the address that `serve` prints. A browser sends no fragment to any server. */
export const TOKEN_FRAGMENT = '#token=';

export const DESKTOP_SCHEME = 'caisson';

/** Names the message that carries the port, from the page to the preload and from there to main. */
export const PORT_MESSAGE = 'caisson:port';
