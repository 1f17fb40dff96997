import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { writeCompany } from "./company";
import { startService } from "./service";
import { test as shared } from "./test";

type Service = Awaited<ReturnType<typeof startService>> & { policyFile: string };

/** Tests with a service of their own, on the company that `write` puts into a folder. */
export const testOn = (write: (folder: string) => void) =>
  shared.extend<object, { service: Service }>({
    service: [
      // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
      async ({}, use) => {
        const company = mkdtempSync(join(tmpdir(), "countersign-company-"));
        write(company);
        const service = await startService("--company", company);
        await use({ ...service, policyFile: join(company, "policy.toml") });
        await service.stop();
        rmSync(company, { recursive: true });
      },
      { scope: "worker", timeout: 120_000 },
    ],
    baseURL: ({ service }, use) => use(service.url),
    ownerToken: ({ service }, use) => use(service.token),
  });

/** For tests that change what every ticket meets: the stop switch, the policy and trust. */
export const test = testOn((company) => {
  writeCompany(company);
  appendFileSync(join(company, "policy.toml"), "\n[guard]\nbatch_after = 1\nburst_tickets = 3\n");
});
