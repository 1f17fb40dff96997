import type { Page } from "@playwright/test";

import type { Schemas } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import type { Customer } from "./support/company";
import { COMPLAINT, type Desk } from "./support/desk";
import { approveButton, button, card, expect, test } from "./support/test";

const WITHDRAWAL = "Leave that refund, please. Both payments were meant.";

const writeAfresh = (desk: Desk, { email }: Customer, text: string) =>
  desk.submit({ text, requester: { email, verified: true } });
const writtenSince = (page: Page) => card(page, "Written since the request");
const acknowledgement = (page: Page) => page.getByRole("checkbox", { name: /^I have read/ });

test("what the customer writes elsewhere shows beside Approve, and each message must be acknowledged", async ({
  page,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "lead", path);
  await expect(approveButton(page)).toBeEnabled();

  const other = await writeAfresh(desk, customer, WITHDRAWAL);
  await expect(writtenSince(page)).toContainText(WITHDRAWAL);
  await expect(approveButton(page)).toBeDisabled();
  await expect(card(page, "Their other tickets")).toContainText(`#${other.number}`);
  await acknowledgement(page).check();
  await expect(approveButton(page)).toHaveCSS("opacity", "1");
  await check(page, "written since");

  const requester = { email: customer.email, verified: true };
  await desk.call("POST", `/tickets/${other.id}/messages`, { text: "No, do pay it back.", requester });
  await expect(writtenSince(page).getByRole("listitem")).toHaveCount(2);
  await expect(acknowledgement(page)).not.toBeChecked();
  await expect(approveButton(page)).toBeDisabled();

  await writtenSince(page).getByRole("link").first().click();
  await expect(page).toHaveURL(`/tickets/${other.id}`);
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("a message that the page has not heard of stops the approval, and is acknowledged by key @desktop", async ({
  page,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  await page.route("**/api/v1/changes", (route) => route.abort());
  await desk.signIn(page, "lead", path);
  await expect(approveButton(page)).toBeEnabled();
  await writeAfresh(desk, customer, WITHDRAWAL);
  await approveButton(page).click();
  await expect(writtenSince(page)).toContainText(WITHDRAWAL);
  expect(await desk.refundsTo(customer.id)).toEqual([]);

  for (const key of ["a", "Enter"]) await page.keyboard.press(key);
  await expect(acknowledgement(page)).toBeFocused();
  await expect(approveButton(page)).toBeDisabled();
  await page.keyboard.press("Space");
  await expect(approveButton(page)).toBeEnabled();
  for (const key of ["a", "Enter"]) await page.keyboard.press(key);
  await expect(card(page, "Outcome")).toContainText("Approved by Sam");
  expect(await desk.refundsTo(customer.id)).toEqual(["49.00"]);
});

test("an earlier denial is shown with its reason @desktop", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const denial = { proposal_id: ticket.proposal?.id, decision: "deny", note: "They run two shops." };
  await desk.call("POST", `${path}/decision`, denial);
  await desk.signIn(page, "agent", `/tickets/${(await writeAfresh(desk, customer, COMPLAINT)).id}`);
  await expect(card(page, "Proposal")).toContainText(`#${ticket.number}: They run two shops.`);
  await expect(approveButton(page)).toBeDisabled();
});

test("a ticket whose refund was paid on another says why its proposal is void", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const twin = await writeAfresh(desk, customer, COMPLAINT);
  await desk.approve(twin);
  await desk.signIn(page, "agent", path);
  await expect(page.getByRole("status").filter({ hasText: "The proposal is void" })).toBeInViewport();
  expect((await desk.settled(ticket.id)).proposal?.action).not.toBe("refund");
  await expect(page.getByRole("button", { name: /^Approve refund/ })).toBeHidden();
});

test("the Deny dialog shows the very words that are sent", async ({ page, desk }) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await button(page, "Deny").click();
  const words = page.getByRole("dialog").getByRole("figure").getByRole("paragraph");
  await page.getByRole("textbox", { name: "Reply" }).fill("These were two orders.");
  await expect(words).toHaveText("These were two orders.");
  await page.getByRole("textbox", { name: "Reply" }).fill(" ");
  const shown = await words.innerText();
  await check(page, "denial");

  await page.getByRole("textbox", { name: "Reason" }).fill("Two orders.");
  await button(page, "Deny proposal").click();
  await expect(card(page, "Outcome")).toContainText("Denied by Sam");
  expect((await desk.settled(ticket.id)).reply?.text).toBe(shown);
});

test("denying a hand-over sends nothing, as its dialog says @desktop", async ({ page, desk }) => {
  const ticket = await writeAfresh(
    desk,
    desk.customer(),
    "Someone hacked into my account and changed my password.",
  );
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);
  await expect(approveButton(page)).toContainText("escalation");
  await button(page, "Deny").click();
  await expect(page.getByRole("dialog")).toContainText(/Nothing is sent to the customer.*stays with people/);
  await page.getByRole("textbox", { name: "Reason" }).fill("I will ring them.");
  await button(page, "Deny proposal").click();
  await expect(card(page, "Outcome")).toContainText("Denied by Sam");
  expect(await desk.settled(ticket.id)).toMatchObject({ status: "escalated", reply: null });
});

test("a credit that was partly reverted says so, and the rest can be reverted @desktop", async ({
  page,
  desk,
}) => {
  const ticket = await writeAfresh(desk, desk.customer(), "What is your refund policy?");
  const path = `/tickets/${ticket.id}`;
  await desk.approve(
    await desk.call<Schemas["TicketView"]>("POST", `${path}/proposals`, {
      action: "credit",
      amount: "18.00",
    }),
  );
  await desk.signIn(page, "lead", path);
  await button(page, "Revert").click();
  await button(page, "Edit").click();
  await page.getByLabel("Amount in USD").fill("7.00");
  await approveButton(page).click();

  const earlier = card(page, "Earlier on this ticket");
  await expect(earlier).toContainText("7.00 USD of it has been reverted.");
  await earlier.getByRole("button", { name: "Revert the rest" }).click();
  await expect(approveButton(page)).toContainText("11.00");
});
