import type { Page } from "@playwright/test";

import { check, checkOnceArmed } from "./support/accessibility";
import { COMPLAINT, type Desk, PASSWORD } from "./support/desk";
import { approveButton, button, card, expect, test } from "./support/test";

const WORDS = "We are sorry about the muddle.";

const field = (page: Page, name: string) => page.getByRole("textbox", { name });

const replyCard = (page: Page) => card(page, "Reply to the customer");

async function edit(page: Page) {
  await button(page, "Edit").click();
  await field(page, "Amount in USD").fill("12.00");
  await field(page, "Reply").fill(WORDS);
}

async function expectEdits(page: Page) {
  await expect(approveButton(page)).toContainText("12.00");
  await expect(card(page, "Proposal").getByRole("figure")).toContainText(WORDS);
}

/** A ticket that was answered, so that staff can reply on it. */
async function answered(desk: Desk) {
  const requester = { email: desk.customer().email, verified: true };
  const ticket = await desk.submit({ text: "What is your refund policy?", requester });
  return { requester, path: `/tickets/${ticket.id}` };
}

test("edits survive vouching, leaving the ticket, a reload and an undo", async ({ page, desk }) => {
  const customer = desk.customer();
  const ticket = await desk.submit({ text: COMPLAINT, requester: { email: customer.email } });
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);
  await edit(page);

  await button(page, "Vouch").click();
  await page.getByRole("dialog").getByRole("button", { name: "Vouch" }).click();
  await expect(card(page, "Customer")).toContainText("Verified");
  await expectEdits(page);

  await page.getByRole("link", { name: customer.name }).click();
  await expect(card(page, "Proposal")).toBeHidden();
  await page.goBack();
  await expectEdits(page);
  await page.reload();
  await expectEdits(page);

  await approveButton(page).click();
  await page.getByRole("button", { name: /^Undo/ }).click();
  await expectEdits(page);
  await approveButton(page).click();
  await expect(card(page, "Conversation")).toContainText(WORDS);
  await expect(card(page, "Your edits")).toBeHidden();
  expect(await desk.refundsTo(customer.id)).toEqual(["12.00"]);
});

test("edits pass to a new proposal of the same refund, and never to another", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  async function replaceWith(proposal: object) {
    const replaces = (await desk.settled(ticket.id)).proposal?.id;
    await desk.call("POST", `${path}/proposals`, { ...proposal, replaces });
  }
  await desk.signIn(page, "agent", path);
  await edit(page);

  await replaceWith({ action: "refund", charge_id: customer.charges.second, amount: "40.00" });
  await expect(page.getByText("Your edits to the earlier proposal are kept.")).toBeVisible();
  await expect(field(page, "Reply")).toBeFocused();
  await expectEdits(page);

  await replaceWith({ action: "suspend" });
  await expect(card(page, "Proposal")).toContainText("Approving does not use them.");
  await expect(field(page, "Reply")).toHaveValue(WORDS);
  await expect(card(page, "Proposal").getByRole("figure")).not.toContainText(WORDS);
  await check(page, "edits left over");
  await button(page, "Use this reply").click();
  await expect(card(page, "Proposal").getByRole("figure")).toContainText(WORDS);
});

test("a proposal's reply can be typed on while the customer writes again", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await edit(page);
  const requester = { email: customer.email, verified: true };
  await desk.call("POST", `${path}/messages`, { text: "Actually, don't refund it.", requester });
  await expect(approveButton(page)).toHaveText(/Approve escalation/);

  await page.keyboard.type(" Just a sec.");
  await expect(field(page, "Reply")).toHaveValue(`${WORDS} Just a sec.`);
});

test("Take asks before it sets a proposal aside, and the edited reply can still be sent", async ({
  page,
  desk,
}) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await edit(page);
  await button(page, "Take").click();
  await expect(page.getByRole("dialog")).toContainText("sets this proposal aside");
  expect((await desk.settled(ticket.id)).status).toBe("awaiting_approval");

  await button(page, "Set aside and take").click();
  await button(page, "Use as a reply").click();
  await button(page, "Record reply").click();
  await expect(card(page, "Conversation")).toContainText(WORDS);
  await expect(page.getByRole("region", { name: /^Your / })).toHaveCount(0);
});

test("a reply stays open while the customer writes again, and its text is kept", async ({ page, desk }) => {
  const { requester, path } = await answered(desk);
  await desk.signIn(page, "agent", path);
  await button(page, "Reply").click();
  await page.keyboard.type("One moment");
  await desk.call("POST", `${path}/messages`, { text: COMPLAINT, requester });
  await expect(replyCard(page)).toContainText(COMPLAINT);
  await expect(replyCard(page)).toContainText("A proposal is waiting.");
  await page.keyboard.type(", please.");
  await expect(button(page, "Record reply")).toBeDisabled();
  await checkOnceArmed(page, "reply overtaken");

  await page.reload();
  await expect(card(page, "Your drafts")).toContainText("One moment, please.");
  await button(page, "Discard draft: Reply").click();
  await expect(card(page, "Your drafts")).toBeHidden();
});

test("each dialog keeps its text through a close, a reload and a colleague's decision @desktop", async ({
  page,
  desk,
}) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  const dialogs = { "Add note": "Note", "New ticket": "Message", Replace: "Reply", Deny: "Reason" };
  for (const [dialog, name] of Object.entries(dialogs)) {
    await button(page, dialog).click();
    if (dialog === "Replace")
      await page.getByRole("combobox", { name: "Action" }).selectOption("Hand the ticket to a person");
    await field(page, name).fill(`Typed under ${dialog}`);
    await page.keyboard.press("Escape");
  }
  await page.reload();
  for (const [dialog, name] of Object.entries(dialogs)) {
    await page.keyboard.press("Escape");
    await button(page, dialog).click();
    await expect(field(page, name)).toHaveValue(`Typed under ${dialog}`);
  }

  await desk.approve(ticket);
  await expect(page.getByRole("dialog")).toContainText("The proposal no longer waits.");
  await page.keyboard.press("Escape");
  await expect(card(page, "Your drafts")).toContainText(/under Add note.*under Deny.*under Replace/);
});

test("drafts belong to one person, outlast an ended session, and leave on sign-out @desktop", async ({
  page,
  desk,
}) => {
  const { path } = await desk.doubleCharge();
  const first = await desk.signIn(page, "agent", path);
  await edit(page);
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toContainText("49.00");
  await expect(page.getByText(WORDS)).toHaveCount(0);

  await page.request.post("/auth/sign-in", { data: { email: first.email, password: PASSWORD } });
  await page.reload();
  await expectEdits(page);
  await button(page, "Sign out").click();
  await expect(page).toHaveURL("/sign-in");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(WORDS);
});

test("a reply whose answer was lost is recorded once, even after a reload @desktop", async ({
  page,
  desk,
}) => {
  const { path } = await answered(desk);
  await desk.signIn(page, "agent", path);
  const replies = card(page, "Conversation").getByText(WORDS);
  async function send() {
    await button(page, "Record reply").click();
    await expect(replyCard(page)).toBeHidden();
  }
  await page.route("**/replies", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Reply").click();
  await field(page, "Reply").fill(WORDS);
  await button(page, "Record reply").click();
  await expect(replyCard(page)).toContainText("The service did not answer.");

  await page.reload();
  await button(page, "Reply").click();
  await send();
  await expect(replies).toHaveCount(1);

  // The same words again, after an answer, are a new reply.
  await button(page, "Reply").click();
  await field(page, "Reply").fill(WORDS);
  await send();
  await expect(replies).toHaveCount(2);
});

test("an invitation and a key's name outlast their dialogs @desktop", async ({ page, desk }) => {
  await desk.signIn(page, "admin", "/people");
  for (const dialog of ["Invite", "New key"]) {
    await button(page, dialog).click();
    await field(page, "Name").fill(`Typed under ${dialog}`);
    await page.keyboard.press("Escape");
    await button(page, dialog).click();
    await expect(field(page, "Name")).toHaveValue(`Typed under ${dialog}`);
    await page.keyboard.press("Escape");
  }
});
