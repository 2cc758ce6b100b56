export const httpFetch: typeof fetch = (url, init) => fetch(url, init);
