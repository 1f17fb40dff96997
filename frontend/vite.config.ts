import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const service = "http://127.0.0.1:8000";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: "../backend/countersign/console",
    emptyOutDir: true,
    // The content security policy allows no fonts in data: addresses.
    assetsInlineLimit: 0,
    // Swagger UI is one large file, which only /docs loads.
    chunkSizeWarningLimit: 2000,
    rolldownOptions: { input: ["index.html", "docs.html"] },
  },
  server: { proxy: { "/api": { target: service }, "/auth": { target: service } } },
  test: { include: ["src/**/*.test.ts"] },
});
