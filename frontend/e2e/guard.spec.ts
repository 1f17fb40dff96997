import { readFileSync, writeFileSync } from "node:fs";

import type { Schemas } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { COMPLAINT } from "./support/desk";
import { test } from "./support/own-service";
import { approveButton, button, card, expect } from "./support/test";

function edit(file: string, from: string, to: string) {
  writeFileSync(file, readFileSync(file, "utf8").replace(from, to));
}

// The batch comes first, since it counts what waits. The policy comes last, since it lowers the limits.

test("a batch approves what is ticked, and says what was refused", async ({ page, desk }) => {
  await desk.approve((await desk.doubleCharge()).ticket);
  const [kept, unticked, taken] = [
    await desk.doubleCharge(),
    await desk.doubleCharge(),
    await desk.doubleCharge(),
  ];
  await desk.signIn(page, "agent", "/");
  await button(page, "Review 3 as a batch").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("Total 147.00 USD");
  await dialog.getByLabel(unticked.customer.name).uncheck();
  await page.keyboard.press("Enter");
  await expect(dialog).toContainText("Total 98.00 USD");
  await expect(button(page, "Approve 2 proposals")).toBeEnabled();
  await check(page, "batch");

  await desk.call("POST", `${taken.path}/take`);
  const late = await desk.doubleCharge();
  await button(page, "Approve 2 proposals").click();
  await expect(dialog).toContainText("Approved 1 proposal, 49.00 USD in all.");
  await expect(dialog.getByRole("alert")).toContainText(`#${taken.ticket.number} was refused.`);
  await check(page, "batch result");
  expect(await desk.refundsTo(kept.customer.id)).toEqual(["49.00"]);
  for (const { customer } of [unticked, taken, late]) expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("a flag opens the guard's reasons, and needs a lead", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  const layers = page.getByRole("list", { name: "The guard's layers" });
  await desk.signIn(page, "agent", path);
  await expect(page.getByText("Guard: all five layers pass")).toBeVisible();
  await expect(layers).toBeHidden();

  const complaint = { text: COMPLAINT, requester: { email: customer.email, verified: true } };
  await desk.submit(complaint);
  const again = await desk.submit(complaint);
  await page.goto(`/tickets/${again.id}`);
  await expect(layers.getByRole("listitem")).toHaveText([
    /^Rules.*Pass$/,
    /^Sensitivity.*Pass$/,
    /^Trust.*Pass$/,
    /^Anomaly3 tickets.*Flag$/,
    /^Synthesis.*Flag$/,
  ]);
  await expect(
    page.getByText("The guard flagged this (ticket-burst), so a lead must approve."),
  ).toBeVisible();
  await expect(approveButton(page)).toBeDisabled();
  await check(page, "flagged proposal");

  await desk.signIn(page, "lead", `/tickets/${again.id}`);
  await expect(approveButton(page)).toBeEnabled();
});

test("a classifier that did not answer is mentioned outside the fold @desktop", async ({ page, desk }) => {
  const { path } = await desk.doubleCharge();
  const reason = "No rule matched. The classifier did not answer, so only the rules screened this ticket.";
  const evidence = await desk.call<Schemas["Evidence"]>("GET", `${path}/evidence`);
  evidence.ticket.proposal?.guard.splice(0, 1, { layer: "rules", verdict: "notice", reason });
  await page.route("**/evidence", (route) => route.fulfill({ json: evidence }));
  await desk.signIn(page, "agent", path);
  await expect(page.getByText(reason).filter({ visible: true })).toHaveCount(1);
});

test("a lead stops execution, an approved refund is held, and an admin starts it", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const lead = await desk.signIn(page, "lead", "/guard");
  await expect(card(page, "Workers").getByRole("listitem")).toContainText(["Investigator", "Executor"]);
  await button(page, "Stop execution").click();
  await check(page, "stop");
  await button(page, "Stop now").click();
  await expect(card(page, "Execution")).toContainText("Only an admin can start execution.");

  await page.goto(path);
  await expect(page.getByText(`Execution was stopped by ${lead.name}.`)).toBeVisible();
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toContainText("Execution is stopped.");
  await desk.call("POST", `${path}/notes`, { text: "Seen." });
  await expect(card(page, "Conversation")).toContainText("Seen.");
  await expect(page.getByText("Held", { exact: true }).first()).toBeVisible();
  await check(page, "held");
  await expect(page.getByRole("button", { name: /^Undo/ })).toBeEnabled();

  await desk.signIn(page, "admin", "/guard");
  await button(page, "Start execution").click();
  await button(page, "Start now").click();
  await expect(page.getByText("Execution was stopped")).toBeHidden();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect.poll(async () => (await desk.settled(ticket.id)).status, { timeout: 30_000 }).toBe("executed");
  expect(await desk.refundsTo(customer.id)).toEqual(["49.00"]);
});

test("an executed action has a receipt that prints by itself", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  const agent = await desk.signIn(page, "agent", path);
  await approveButton(page).click();
  await page.getByRole("link", { name: "Receipt" }).click();

  const receipt = page.getByRole("article");
  for (const fact of ["Refund 49.00 USD", customer.name, customer.charges.second, agent.name, "Version 1"]) {
    await expect(receipt).toContainText(fact);
  }
  await check(page, "receipt");
  await page.evaluate(() => (document.documentElement.dataset.theme = "dark"));
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("banner")).toBeHidden();
  await expect(button(page, "Print")).toBeHidden();
  await expect(receipt).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("the audit log is verified, and exported as it is filtered", async ({ page, desk }) => {
  const { ticket } = await desk.doubleCharge();
  await desk.approve(ticket);
  await desk.signIn(page, "lead", `/audit?event=proposal.approved&ticket=${ticket.id}`);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export JSONL" }).click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\n");
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { event: "proposal.approved", ticket_id: ticket.id },
  ]);

  await button(page, "Verify the chain").click();
  await button(page, "Verify").click();
  await expect(page.getByRole("dialog")).toContainText("The chain is intact");
  await check(page, "verification");
  await page.getByLabel("A head hash saved earlier").fill("0".repeat(64));
  await button(page, "Verify").click();
  await expect(page.getByRole("alert")).toContainText("No entry has the saved hash.");
});

test("a change to the policy waits for an admin, who sees what it would do", async ({
  page,
  desk,
  service,
}) => {
  const { ticket } = await desk.doubleCharge();
  const change = card(page, "Policy change");
  await desk.signIn(page, "lead", "/guard");
  edit(service.policyFile, 'agent_limit = "100.00"', 'agent_limit = "plenty"');
  await expect(change).toContainText("Only an admin can decide this change.");
  await expect(button(page, "Reject")).toBeDisabled();
  await expect(page.getByRole("link", { name: "Review the change" })).toBeHidden();

  await desk.signIn(page, "admin", "/");
  await page.getByRole("link", { name: "Review the change" }).click();
  await expect(change).toContainText("The files have a problem.");
  await expect(button(page, "Accept")).toBeDisabled();

  edit(service.policyFile, 'agent_limit = "plenty"', 'agent_limit = "40.00"\ndaily_limit = "0.00"');
  await expect(change.getByRole("figure")).toContainText(/-agent_limit = "100.00".*\+agent_limit = "40.00"/);
  await expect(change.getByRole("listitem").filter({ hasText: `#${ticket.number} ` })).toContainText(
    "Needs 1 approval from a lead.",
    { timeout: 30_000 },
  );
  await check(page, "policy change");
  await button(page, "Accept").click();
  await check(page, "accept");
  await button(page, "Accept change").click();

  await expect(change).toContainText("No change to the files on disk is waiting.");
  await expect(page.getByText("The daily limit of 0.00 USD is reached.")).toBeVisible();
  const { policy } = await desk.call<Schemas["CompanyView"]>("GET", "/company");
  expect(policy.approval?.agent_limit).toBe("40.00");
});
