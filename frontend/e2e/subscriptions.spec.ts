import type { Page } from "@playwright/test";

import type { Customer, Evidence, Ticket } from "../src/lib/api/types";
import { check, checkOnceArmed } from "./support/accessibility";
import type { Desk } from "./support/desk";
import { testOn } from "./support/own-service";
import { type Subscriber, writeSubscribers } from "./support/subscribers";
import { actionsIn, approveButton, button, card, expect } from "./support/test";

const test = testOn(writeSubscribers);

/** A ticket that a person has taken, so that nothing rests on how an engine read it. */
async function taken(desk: Desk, id: Subscriber, text: string, from = "noor") {
  const requester = { email: `${from}@${id}.example`, verified: true };
  const { id: ticketId, status, proposal } = await desk.submit({ subject: "Our account", text, requester });
  const path = `/tickets/${ticketId}`;
  await desk.call("POST", `${path}/take`, {
    proposal_id: status === "awaiting_approval" ? proposal?.id : null,
  });
  return path;
}

async function waiting(desk: Desk, id: Subscriber, text: string, [first, ...then]: object[]) {
  const path = await taken(desk, id, text);
  await desk.call<Ticket>("POST", `${path}/proposals`, { ...first, then });
  return path;
}

const forgotToCancel = (desk: Desk, id: Subscriber) =>
  waiting(desk, id, "We meant to leave before it renewed. Please cancel, and refund the renewal.", [
    { action: "cancel", subscription_id: `sub_${id}` },
    { action: "refund", charge_id: `ch_${id}` },
  ]);

const planOf = async (desk: Desk, id: Subscriber) =>
  (await desk.call<Customer>("GET", `/customers/${id}`)).subscriptions.find(({ parent_id }) => !parent_id);

const dialog = (page: Page) => page.getByRole("dialog");
const comesTo = (page: Page) => page.getByRole("status", { name: "What it comes to" });

async function choose(page: Page, title: string, field = "Action") {
  const list = page.getByRole("combobox", { name: field, exact: true });
  await list.selectOption(await list.getByRole("option", { name: title }).getAttribute("value"));
}

async function approve(page: Page) {
  await approveButton(page).click();
  await expect(approveButton(page)).toHaveCount(0);
}

test("a cancellation and its refund are read, and approved together", async ({ page, desk }) => {
  await desk.signIn(page, "lead", await forgotToCancel(desk, "forgot"));
  await expect(card(page, "Customer")).toContainText("From Noor Haddad Owner");
  await expect(card(page, "Subscriptions")).toContainText(
    /Crew, 5 seats.*In question5 × 12.00\sUSD a month.*Long archiveAdd-on.*Renews .*80.00\sUSD before tax/,
  );
  await expect(page.getByRole("list", { name: "Lines of TB-forgot" }).getByRole("listitem")).toHaveText([
    /Crew seats × 560.00/,
    /Long archive20.00/,
    /Sales tax8.00/,
  ]);
  await expect(page.getByRole("link", { name: "Open the invoice" })).toHaveAttribute(
    "href",
    "https://pay.example/forgot",
  );
  await expect(card(page, "Facts").getByRole("term")).toHaveText(["Storage used", "Churn risk Internal"]);
  await expect(actionsIn(page, "Proposal")).toHaveText([
    /Cancel Crew.*BeforeCrew, 5 seats.*AfterEnded.*WhenNow/,
    /Refund 88.00 USD.*After0.00 USD is left/,
  ]);
  await expect(card(page, "Proposal")).toContainText("This cancellation cannot be taken back.");
  await expect(card(page, "Proposal")).toContainText(/Cancellation now \+ Refund 88.00\sUSD/);
  await checkOnceArmed(page, "a cancellation with its refund");

  await approve(page);
  await expect(actionsIn(page, "Outcome")).toHaveText([/Cancel Crew.*Done/, /Refund 88.00 USD.*Done/]);
  await expect(card(page, "Subscriptions")).toContainText(/Cancelled.*Ended /);
  await expect(card(page, "Subscriptions")).not.toContainText("Renews");
  expect(await desk.refundsTo("forgot")).toEqual(["88.00"]);
});

test("dropping the refund moves its cancellation back to the period's end", async ({ page, desk }) => {
  await desk.signIn(page, "agent", await forgotToCancel(desk, "dropped"));
  await page.getByRole("button", { name: /^Drop: Refund/ }).click();
  await expect(comesTo(page)).toContainText("at the end of its period");
  await check(page, "dropping an action");
  await button(page, "Drop it").click();

  await expect(actionsIn(page, "Proposal")).toHaveText([/Cancel Crew.*at the end of its period/]);
  await expect(card(page, "Proposal")).not.toContainText("cannot be taken back");
  await approve(page);
  await expect(card(page, "Subscriptions")).toContainText("Ends ");
  await expect(button(page, "Revert")).toBeVisible();
  expect(await desk.refundsTo("dropped")).toEqual([]);
});

test("the approver changes the seats, within the policy", async ({ page, desk }) => {
  const change = { action: "subscription_change", subscription_id: "sub_growing", quantity: 8 };
  await desk.signIn(page, "agent", await waiting(desk, "growing", "We need a few more seats.", [change]));
  await expect(actionsIn(page, "Proposal")).toHaveText([
    /AfterCrew, 8 seats.*WhenNowNew price96.00\sUSD a month, before taxProration18.00\sUSD added/,
  ]);
  await checkOnceArmed(page, "a change of seats");

  await page.getByRole("button", { name: /^Change terms/ }).click();
  await expect(button(page, "Use these terms")).toBeDisabled();
  await page.getByLabel("Seats", { exact: true }).fill("1");
  await expect(comesTo(page)).toContainText("needs at least 2 seats");
  await expect(button(page, "Use these terms")).toBeDisabled();
  await page.getByLabel("Seats", { exact: true }).fill("7");
  await expect(comesTo(page)).toContainText(/84.00\sUSD a month.*12.00\sUSD added/);
  await check(page, "changing the terms");
  await button(page, "Use these terms").click();

  await expect(actionsIn(page, "Proposal")).toHaveText([/AfterCrew, 7 seats/]);
  await approve(page);
  await expect(card(page, "Subscriptions")).toContainText(/Crew, 7 seats.*104.00\sUSD before tax/);
});

test("staff propose three actions at once, and fewer seats wait for the renewal", async ({ page, desk }) => {
  await desk.signIn(
    page,
    "agent",
    await taken(desk, "shrinking", "Two people have left, and so has the archive."),
  );
  await button(page, "Propose an action").click();
  await choose(page, "Refund part of ch_shrinking: Crew seats");
  await page.getByLabel("Units, of 5").fill("2");
  await button(page, "Add another action").click();
  await choose(page, "Change Crew", "Action 2");
  await page.getByLabel("Seats", { exact: true }).fill("3");
  await button(page, "Add another action").click();
  await choose(page, "Cancel Long archive", "Action 3");
  await expect(button(page, "Add another action")).toHaveCount(0);
  await expect(comesTo(page)).toContainText(
    /1. Change Crew.*2. Cancel Long archive.*3. Refund 26.40 USD.*Returned: Crew seats, 2 of 5/,
  );
  await check(page, "proposing three actions");
  await button(page, "Propose").click();

  await expect(approveButton(page)).toHaveText(/Approve 3 actions/);
  await checkOnceArmed(page, "a proposal of three actions");
  await approve(page);
  await expect(actionsIn(page, "Outcome")).toHaveText([/Done/, /Done/, /Done/]);
  await expect(card(page, "Subscriptions")).toContainText(
    /Becomes Crew, 3 seats, monthly.*Long archive.*Ends .*Renews .*36.00\sUSD/,
  );
  expect(await desk.refundsTo("shrinking")).toEqual(["26.40"]);
});

test("staff withdraw a cancellation, and the approver sees what is left open", async ({ page, desk }) => {
  // Only an engine's reading leaves something open, so it is added on its way to the page.
  await page.route("**/evidence", async (route) => {
    const evidence = (await (await route.fetch()).json()) as Evidence;
    evidence.ticket.proposal?.left_open.push("Change the billing address");
    await route.fulfill({ json: evidence });
  });
  await desk.signIn(page, "agent", await taken(desk, "leaving", "We would like to stay after all."));
  await button(page, "Propose an action").click();
  await choose(page, "Withdraw the cancellation of Crew");
  await button(page, "Propose").click();
  await expect(actionsIn(page, "Proposal")).toHaveText([/BeforeEnds on .*AfterRenews on /]);
  await expect(page.getByRole("list", { name: "Left open" })).toHaveText("Change the billing address");
  await checkOnceArmed(page, "a withdrawal with something left open");
  await approve(page);
  await expect(card(page, "Subscriptions")).toContainText(/Renews .*80.00\sUSD/);
  expect(await planOf(desk, "leaving")).toMatchObject({ cancel_at: null });
  await page.unrouteAll({ behavior: "ignoreErrors" });
});

test("staff extend a trial, by no more than the policy allows", async ({ page, desk }) => {
  const before = await planOf(desk, "trying");
  await desk.signIn(page, "agent", await taken(desk, "trying", "Could we try it for another month?"));
  await expect(card(page, "Subscriptions")).toContainText(/Trial.*The trial ends .*First payment .*36.00/);
  await expect(card(page, "Invoices").or(card(page, "Facts"))).toHaveCount(0);
  await button(page, "Propose an action").click();
  await choose(page, "Extend the trial");
  await page.getByLabel("Days").fill("30");
  await expect(comesTo(page)).toContainText("30 days were asked for, and 14 is the most.");
  await button(page, "Propose").click();
  await expect(actionsIn(page, "Proposal")).toHaveText([/Extend the trial of Crew by 14 days/]);
  await checkOnceArmed(page, "a trial's extension");
  await approve(page);
  await expect(card(page, "Outcome")).toContainText("Done");
  const after = await planOf(desk, "trying");
  expect(Date.parse(after?.trial_end ?? "") - Date.parse(before?.trial_end ?? "")).toBe(14 * 86_400_000);
});

test("when the company's own action fails, the screen says what was done and what was not", async ({
  page,
  desk,
}) => {
  await desk.signIn(
    page,
    "lead",
    await taken(desk, "moving", "Add a seat, move us to Canada, and return the tax."),
  );
  await button(page, "Propose an action").click();
  await choose(page, "Change Crew");
  await page.getByLabel("Seats", { exact: true }).fill("6");
  await button(page, "Add another action").click();
  await choose(page, "Move the data", "Action 2");
  await page.getByLabel("Notify").fill("noor");
  await page.getByRole("combobox", { name: "Region" }).selectOption("Canada");
  await expect(comesTo(page)).toContainText("needs an e-mail address");
  await page.getByLabel("Notify").fill("noor@moving.example");
  await button(page, "Add another action").click();
  await choose(page, "the tax", "Action 3");
  await button(page, "Propose").click();
  await expect(card(page, "Proposal")).toContainText("action 2 is a task for a person");
  await approve(page);

  await expect(card(page, "Task")).toContainText(
    "Move the data (notify: noor@moving.example, region: Canada)",
  );
  await check(page, "a task among three actions");
  await button(page, "Could not be done").click();
  await dialog(page).getByLabel("Reason").fill("Canada is full.");
  await button(page, "Record as not done").click();

  await expect(card(page, "Outcome")).toContainText("Only 1 of the 3 actions was done.");
  await expect(actionsIn(page, "Outcome")).toHaveText([/6 seats.*Done/, /Move.*Failed/, /Refund.*Not done/]);
  await check(page, "a failure among three actions");
  expect(await desk.refundsTo("moving")).toEqual([]);

  await button(page, "Revert").click();
  await expect(actionsIn(page, "Proposal")).toHaveText([
    /BeforeCrew, 6 seats.*AfterCrew, 5 seats.*off the next/,
  ]);
  await expect(page.getByRole("button", { name: /^Change terms/ })).toHaveCount(0);
});

test("a member's ticket and their customer show the role and the failed payment", async ({ page, desk }) => {
  await desk.signIn(page, "agent", await taken(desk, "behind", "Why can we not sign in?", "ivo"));
  await expect(card(page, "Customer")).toContainText("From Ivo Marsh Member May not ask about money");
  await expect(card(page, "Subscriptions")).toContainText("Past due");
  await check(page, "a member's ticket");

  await page.getByRole("link", { name: "Noor Haddad" }).click();
  await expect(card(page, "Contacts")).toContainText("Ivo Marsh Member");
  await expect(card(page, "Invoices")).toContainText(
    /Open.*Payment failed: The card has expired.*Next attempt/,
  );
  await card(page, "Invoices").getByText("TB-77").click();
  await expect(page.getByRole("list", { name: "Lines of TB-77" })).toBeVisible();
  await check(page, "a customer with a failed payment");
});
