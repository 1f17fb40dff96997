import type { Ticket } from "../src/lib/api/types";
import { check, checkOnceArmed } from "./support/accessibility";
import type { Desk } from "./support/desk";
import { actionsIn, approveButton, button, card, expect, queueRows, test } from "./support/test";

/** A double charge whose waiting proposal is `first`, and then its refund. */
async function refundAfter(desk: Desk, first: object) {
  const scene = await desk.doubleCharge();
  const ticket = await desk.call<Ticket>("POST", `${scene.path}/proposals`, {
    ...first,
    then: [{ action: "refund", charge_id: scene.customer.charges.second }],
    replaces: scene.ticket.proposal?.id,
  });
  return { ...scene, ticket };
}

test("two actions are approved together, and each has its own outcome", async ({ page, desk }) => {
  const { customer } = await refundAfter(desk, { action: "tier_change", plan: "premium" });
  await desk.signIn(page, "lead", `/?action=refund&q=${customer.id}`);
  await expect(queueRows(page)).toHaveText([/Plan change to Premium\s*Refund 49.00\sUSD/]);
  await queueRows(page).getByRole("link").click();

  await expect(actionsIn(page, "Proposal")).toHaveText([/premium plan/, /Refund 49.00 USD/]);
  await expect(card(page, "Proposal")).toContainText("A refund cannot be taken back.");
  await expect(card(page, "Proposal")).not.toContainText("plan change cannot");
  await expect(page.getByRole("region", { name: /^(Subscriptions|Invoices|Facts)$/ })).toHaveCount(0);
  await expect(card(page, "Ledger").getByRole("row", { name: /In question/ })).toContainText(
    customer.charges.second,
  );

  await button(page, "Edit").click();
  await page.getByLabel("Amount in USD").fill("30");
  await expect(actionsIn(page, "Proposal").last()).toContainText("Refund 30.00 USD");
  await expect(card(page, "Proposal")).toContainText("Lowered from 49.00 USD.");
  await checkOnceArmed(page, "a proposal of two actions");
  await expect(approveButton(page)).toHaveText(/Approve 2 actions/);
  await approveButton(page).click();

  const outcomes = actionsIn(page, "Outcome");
  await expect(outcomes).toHaveText([/premium planDone/, /Refund 30.00 USD.*Done/]);
  await expect(outcomes.first().getByRole("button", { name: "Revert" })).toBeVisible();
  await expect(outcomes.last().getByRole("button")).toHaveCount(0);
  await check(page, "the outcome of two actions");
  expect(await desk.refundsTo(customer.id)).toEqual(["30.00"]);

  await outcomes.last().getByRole("link", { name: "Receipt" }).click();
  await expect(page.getByRole("article")).toContainText("Refund 30.00 USD");
  await expect(page.getByRole("article").getByText("Action done")).toHaveCount(1);

  await page.goBack();
  await button(page, "Revert").click();
  await expect(card(page, "Proposal")).toContainText("Move the account to the basic plan");
});

test("with two amounts, neither can be edited, and an undo withdraws both", async ({ page, desk }) => {
  const { customer, ticket, path } = await refundAfter(desk, { action: "credit", amount: "5.00" });
  await desk.signIn(page, "lead", path);
  await button(page, "Edit").click();
  await expect(page.getByRole("textbox", { name: "Reply" })).toBeFocused();
  await expect(page.getByLabel("Amount in USD")).toHaveCount(0);

  await desk.approve(ticket);
  await desk.call("POST", `${path}/undo`, { proposal_id: ticket.proposal?.id });
  await page.goto(`/audit?ticket=${ticket.id}`);
  await expect(page.getByRole("listitem").filter({ hasText: "Action approved" })).toContainText(
    /Refund · 49.00 USD.*Later undone/,
  );
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});
