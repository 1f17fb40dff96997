import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Ticket } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { writeCompany } from "./support/company";
import { startServiceWith } from "./support/service";
import { approveButton, button, card, expect, test as shared } from "./support/test";

const POLICY = '\n[guard]\nbatch_after = 1\n\n[executors]\nrefund = "webhook"\ncredit = "manual"\n';
const WITHDRAWAL = "Please hold off. I no longer want that.";

async function addressOfAStoppedServer() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return `http://127.0.0.1:${port}/actions`;
}

/** Here nothing that is approved gets done: refunds go to a backend that is down, and credits are tasks. */
const test = shared.extend<object, { service: Awaited<ReturnType<typeof startServiceWith>> }>({
  service: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const company = mkdtempSync(join(tmpdir(), "countersign-company-"));
      writeCompany(company);
      appendFileSync(join(company, "policy.toml"), POLICY);
      const settings = {
        COUNTERSIGN_EXECUTOR_URL: await addressOfAStoppedServer(),
        COUNTERSIGN_EXECUTOR_SECRET: `whsec_${randomBytes(32).toString("base64")}`,
      };
      const service = await startServiceWith(settings, "--company", company);
      await use(service);
      await service.stop();
      rmSync(company, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
  ownerToken: ({ service }, use) => use(service.token),
});

test("a proposal that the person has begun to edit is left out of their batch", async ({ page, desk }) => {
  await desk.approve((await desk.doubleCharge()).ticket);
  const [edited, untouched] = [await desk.doubleCharge(), await desk.doubleCharge()];
  await desk.signIn(page, "agent", edited.path);
  await button(page, "Edit").click();
  await page.getByLabel("Amount in USD").fill("12.00");

  await page.goto("/");
  await button(page, "Review 1 as a batch").click();
  await expect(page.getByRole("dialog")).toContainText(untouched.customer.name);
});

test("a refund that never reached the backend can be undone, and waits again if the customer writes", async ({
  page,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "lead", path);
  await button(page, "Edit").click();
  await page.getByLabel("Amount in USD").fill("12.00");
  await approveButton(page).click();
  // With no countdown: the undo window has passed.
  await button(page, "Undo").click();
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toBeVisible();

  await desk.submit({ text: WITHDRAWAL, requester: { email: customer.email, verified: true } });
  await expect(page.getByRole("status").filter({ hasText: "The approval is void" })).toBeVisible();
  await expect(card(page, "Written since the request")).toContainText(WITHDRAWAL);
  await expect(approveButton(page)).toContainText("12.00");
  await expect(card(page, "Proposal")).not.toContainText("Refund 49.00");
  await expect(approveButton(page)).toBeDisabled();
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("a task shows what was written since, and needs a reason if it could not be done", async ({
  page,
  desk,
}) => {
  const requester = { email: desk.customer().email, verified: true };
  const path = `/tickets/${(await desk.submit({ text: "What is your refund policy?", requester })).id}`;
  await desk.approve(
    await desk.call<Ticket>("POST", `${path}/proposals`, { action: "credit", amount: "9.00" }),
  );
  await desk.signIn(page, "agent", path);
  await expect(button(page, "Mark done")).toBeVisible();
  await desk.submit({ text: WITHDRAWAL, requester });
  await expect(card(page, "Task")).toContainText(WITHDRAWAL);
  await check(page, "task, written since");

  await button(page, "Could not be done").click();
  await button(page, "Record as not done").click();
  await expect(page.getByRole("textbox", { name: "Reason" })).toBeFocused();
  await page.keyboard.type("They withdrew it.");
  await button(page, "Record as not done").click();
  await expect(card(page, "Conversation")).toContainText("They withdrew it.");
});
