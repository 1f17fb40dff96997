import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { defineConfig } from "@playwright/test";

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap(
    (name) => folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("The browser tests need Chromium. Install it, or set CHROMIUM to its path.");
  return found;
}

const SCREENS = [
  { name: "desktop", testIgnore: [], use: { viewport: { width: 1440, height: 900 } } },
  {
    name: "phone",
    // Left out: what needs a keyboard, and what a smaller screen cannot change.
    grepInvert: /@desktop/,
    testIgnore: ["*.desktop.spec.ts"],
    use: { viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true },
  },
];

// It starts first, or one worker would be left to finish it alone.
const LONGEST = "guard.spec.ts";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/global-setup.ts",
  // Files run side by side on one service. A test that changes what others meet uses support/own-service.ts.
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  use: {
    actionTimeout: 15_000,
    screenshot: "only-on-failure",
    launchOptions: { executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] },
  },
  projects: [
    ...SCREENS.map((screen) => ({ ...screen, testMatch: LONGEST })),
    ...SCREENS.map((screen) => ({ ...screen, testIgnore: [LONGEST, ...screen.testIgnore] })),
  ],
});
