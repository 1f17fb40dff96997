import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const PROGRAM = join(import.meta.dirname, "../../../.venv/bin/countersign");

/** Starts the real service, with a database of its own, on a free port. */
export const startService = (...args: string[]) => startServiceWith({}, ...args);

export async function startServiceWith(settings: Record<string, string>, ...args: string[]) {
  const home = mkdtempSync(join(tmpdir(), "countersign-e2e-"));
  // Under root, Postgres runs as another user, who must be able to get in.
  chmodSync(home, 0o711);
  // A developer's own database or model must never be reached from a test.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith("COUNTERSIGN_")),
  );
  const child = spawn(PROGRAM, ["serve", "--port", "0", ...args], {
    env: { ...env, ...settings, COUNTERSIGN_HOME: home, COUNTERSIGN_LOCAL_LEDGER: "true" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");

  async function stop() {
    child.kill();
    await exited;
    rmSync(home, { recursive: true, force: true });
  }

  for await (const line of createInterface(child.stdout)) {
    const link = /http\S+\/sign-in#\S+/.exec(line)?.[0];
    if (link)
      return {
        link,
        url: new URL(link).origin,
        token: readFileSync(join(home, "token"), "utf8").trim(),
        stop,
      };
  }
  await stop();
  throw new Error("The service stopped before it printed a sign-in link. Its output is above.");
}
