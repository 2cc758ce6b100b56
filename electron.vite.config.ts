import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

export default defineConfig({
  // The package's `dependencies` stay outside the bundle too.
  main: { build: { externalizeDeps: { include: ['@napi-rs/keyring'] } } },
  // A sandboxed preload must be one self-contained CommonJS file.
  preload: { build: { externalizeDeps: false, rolldownOptions: { output: { format: 'cjs' } } } },
  renderer: {
    plugins: [react(), tailwind()],
    // Browsers get the same page, and they can be older than Electron's Chromium.
    build: { target: 'chrome120', minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 1024 },
  },
});
