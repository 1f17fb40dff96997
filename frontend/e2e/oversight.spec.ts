import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import type { Schemas, Ticket } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { test as withOwnService } from "./support/own-service";
import { approveButton, button, card, expect } from "./support/test";

// A worker's fixture of its own keeps other files off this file's service.
const test = withOwnService.extend<object, { alone: true }>({ alone: [true, { scope: "worker" }] });

function edit(file: string, from: string, to: string) {
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

// Insights comes first, since it counts everything. The last test lowers the limits.

test("Insights takes reversals off, and counts what was undone, replaced and reverted", async ({
  page,
  desk,
}) => {
  const ask = async () => (await desk.doubleCharge()).ticket;
  const post = (ticket: Ticket, verb: string, body?: object) =>
    desk.call<Ticket>("POST", `/tickets/${ticket.id}/${verb}`, body);
  const [paid, undone, replaced] = [await ask(), await ask(), await ask()];
  await desk.approve(paid);
  await desk.approve(undone);
  await post(undone, "undo", { proposal_id: undone.proposal?.id });
  const wish = { action: "credit", amount: "20.00", replaces: replaced.proposal?.id };
  await desk.approve(await post(replaced, "proposals", wish));
  await desk.settled(replaced.id);
  const { history } = await desk.call<Schemas["Evidence"]>("GET", `/tickets/${replaced.id}/evidence`);
  await desk.approve(
    await post(replaced, `actions/${history.find(({ action }) => action)?.action?.id}/revert`),
  );
  await desk.settled(replaced.id);
  await desk.call("POST", "/modes", { shadow: true });
  await desk.approve(await ask());
  await desk.call("POST", "/modes", { shadow: false });

  await desk.signIn(page, "viewer", "/insights");
  await expect(page.getByText("Approved unchanged").locator("..")).toContainText("33%Of 3 decisions");
  await expect(card(page, "Decisions in shadow mode").getByRole("img")).toHaveAccessibleName(/^Unchanged 1,/);
  const money = card(page, "Money moved, in USD");
  await expect(money).toContainText("49.00 USD in all: 69.00 given, less 20.00 taken back");
  const today = money.getByRole("img").locator("g:has(rect)").last().locator("rect");
  const [refund, reversal] = [await today.first().boundingBox(), await today.last().boundingBox()];
  expect(reversal?.y).toBeCloseTo((refund?.y ?? 0) + (refund?.height ?? 0), 0);
  await check(page, "insights");
});

test("a rejected edit is marked in the next change, and only the ticked files are accepted", async ({
  page,
  desk,
  service,
}) => {
  const change = card(page, "Policy change");
  const admin = await desk.signIn(page, "admin", "/guard");
  edit(service.policyFile, "window_days = 30", "window_days = 900");
  await button(page, "Reject").click();
  await button(page, "Reject change").click();
  await expect(change).toContainText("No change to the files on disk is waiting.");

  appendFileSync(join(dirname(service.policyFile), "docs/refunds.md"), "\nRefunds take five days.\n");
  const policy = change.getByRole("figure").filter({ hasText: "policy.toml" });
  await expect(policy).toContainText(`${admin.name} rejected this edit`);
  await expect(policy.getByRole("checkbox")).not.toBeChecked();
  await check(page, "rejected file");
  await button(page, "Accept").click();
  await expect(page.getByRole("dialog")).not.toContainText("policy.toml");
  await button(page, "Accept change").click();
  await expect(change).toContainText("No change to the files on disk is waiting.");
  const inForce = await desk.call<Schemas["CompanyView"]>("GET", "/company");
  expect(inForce.policy.refunds?.window_days).toBe(30);
  expect(inForce.docs[0]?.body).toContain("Refunds take five days.");

  edit(service.policyFile, 'goodwill_max = "25.00"', 'goodwill_max = "30.00"');
  await expect(policy).toContainText(/still holds them:\s*\+window_days = 900/);
  await button(page, "Accept").click();
  await expect(page.getByRole("dialog")).toContainText("puts in force what was rejected earlier");
  await check(page, "rejected line");
  await button(page, "Accept change").click();
  await expect(change).toContainText("No change to the files on disk is waiting.");

  await page.goto(`/audit?event=policy&actor=${admin.id}`);
  await expect(page.getByRole("list", { name: "Entries" }).locator("summary")).toHaveText([
    "Policy accepted policy.toml",
    "Policy accepted docs/refunds.md",
    "Policy rejected policy.toml",
  ]);
});

test("an accepted policy reaches the pages that are open @desktop", async ({
  page,
  context,
  desk,
  service,
}) => {
  const { path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeEnabled();
  const handbook = await context.newPage();
  await handbook.goto("/policy");
  await expect(handbook.getByText("100.00")).toBeVisible();

  edit(service.policyFile, 'agent_limit = "100.00"', 'agent_limit = "41.00"');
  const pending = () => desk.call<Schemas["PolicyChange"] | null>("GET", "/policy/change");
  await expect.poll(pending).not.toBeNull();
  await desk.call("POST", "/policy/decision", { digest: (await pending())?.digest, decision: "accept" });
  await expect(handbook.getByText("41.00")).toBeVisible();
  await expect(approveButton(page)).toBeDisabled();
});
