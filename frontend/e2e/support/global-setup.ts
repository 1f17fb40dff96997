import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { writeCompany } from "./company";
import { startService } from "./service";

export default async function setUp() {
  const folder = mkdtempSync(join(tmpdir(), "countersign-company-"));
  const [company, tally] = [join(folder, "company"), join(folder, "tally")];
  writeCompany(company);
  mkdirSync(tally);
  const service = await startService("--company", company);
  Object.assign(process.env, { E2E_URL: service.url, E2E_TOKEN: service.token, E2E_TALLY: tally });

  return async () => {
    await service.stop();
    rmSync(folder, { recursive: true });
  };
}
