import { defineConfig } from "vite";

export default defineConfig({
  // Relative links let the built page be served from any folder.
  base: "./",
  // three.js alone is over Vite's default limit, in kB.
  build: { outDir: "../site", emptyOutDir: true, chunkSizeWarningLimit: 1000 },
});
