import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import type { Ticket } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { writeCompany } from "./support/company";
import { COMPLAINT } from "./support/desk";
import { startService } from "./support/service";
import { approveButton, button, card, expect, queueRows, test as shared } from "./support/test";

/** Naming an executor ends the local ledger, and the modes meet every ticket, so these tests have their own service. */
const test = shared.extend<object, { service: Awaited<ReturnType<typeof startService>> }>({
  service: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const company = mkdtempSync(join(tmpdir(), "countersign-company-"));
      writeCompany(company);
      appendFileSync(join(company, "policy.toml"), '\n[executors]\nrefund = "manual"\n');
      const service = await startService("--company", company);
      await use(service);
      await service.stop();
      rmSync(company, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
  ownerToken: ({ service }, use) => use(service.token),
});

test.afterEach(({ desk }) => desk.call("POST", "/modes", { review: false, shadow: false }));

async function checkOnAPhone(page: Page, screen: string) {
  await page.setViewportSize({ width: 390, height: 844 });
  await check(page, screen);
}

const postMail = (page: Page, token: string, lines: string[]) =>
  page.request.post("/api/v1/tickets/email", {
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "message/rfc822" },
    data: lines.join("\r\n"),
  });

test("a refund with no executor is a task, and the customer is told once it is marked done", async ({
  page,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  const agent = await desk.signIn(page, "agent", path);
  await expect(card(page, "Proposal")).toContainText("it is a task for a person");
  await expect(page.getByText("pays nobody")).toBeHidden();
  await approveButton(page).click();
  await expect(card(page, "Task")).toContainText(`Refund 49.00 USD of charge ${customer.charges.second}`);
  await expect(card(page, "Ledger")).toContainText("49.00 refunded or still to be paid");
  await expect(card(page, "Conversation")).not.toContainText("we refunded");

  await page.getByRole("link", { name: /^Open actions/ }).click();
  await card(page, "Waiting for a person").getByRole("link", { name: customer.name }).click();
  await expect(card(page, "Task")).toBeVisible();
  await checkOnAPhone(page, "task");
  await button(page, "Mark done").click();
  await page.getByLabel("Reference").fill("re_by_hand");
  await button(page, "Record as done").click();
  await expect(card(page, "Conversation")).toContainText("we refunded 49.00 USD");

  await page.getByRole("link", { name: "Receipt" }).click();
  await expect(page.getByRole("article")).toContainText(`Marked done by${agent.name}Referencere_by_hand`);
  expect(await desk.refundsTo(customer.id)).toEqual(["49.00"]);
});

test("each task of a proposal has its own instruction, in turn", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const both = await desk.call<Ticket>("POST", `${path}/proposals`, {
    action: "credit",
    amount: "5.00",
    then: [{ action: "refund", charge_id: customer.charges.second }],
    replaces: ticket.proposal?.id,
  });
  await desk.approve(both);
  await desk.signIn(page, "agent", path);
  const task = card(page, "Task");
  await expect(task).toContainText("Add a credit of 5.00 USD to the customer's balance.");
  await expect(task.getByRole("listitem")).toHaveText([/To do by hand/, /Refund 49.00 USD.*Approved/]);
  await button(page, "Mark done").click();
  await expect(page.getByRole("dialog")).not.toContainText("49.00");
  await button(page, "Record as done").click();

  await expect(task).toContainText(`Refund 49.00 USD of charge ${customer.charges.second} to its original`);
  await expect(task).not.toContainText("Add a credit");
  await expect(task.getByRole("listitem")).toHaveText([/Done.*Receipt/, /To do by hand/]);
  await checkOnAPhone(page, "second task");
});

test("Mark done shows a message that the page had missed", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  await desk.approve(ticket);
  await expect.poll(async () => (await desk.settled(ticket.id)).status).toBe("awaiting_task");
  await page.route("**/api/v1/changes", (route) => route.abort());
  await desk.signIn(page, "agent", path);
  await expect(card(page, "Task")).toBeVisible();

  const text = "Our bookkeeper says that both payments were meant.";
  await desk.submit({ text, requester: { email: customer.email, verified: true } });
  await expect(card(page, "Task")).not.toContainText(text);
  await button(page, "Mark done").click();
  await expect(page.getByRole("dialog")).toContainText(text);
});

test("a follow-up voids the proposal on screen, and is shown beside the buttons", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const followUp = (text: string) =>
    desk.call("POST", `${path}/messages`, { text, requester: { email: customer.email, verified: true } });
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeEnabled();

  await followUp("Actually, don't refund it.");
  await expect(card(page, "Proposal")).toContainText(/The customer wrote last.*Actually, don't refund it/);
  await expect(approveButton(page)).toHaveText(/Approve escalation/);
  await expect(approveButton(page)).toBeDisabled();
  await expect(card(page, "Conversation").getByRole("listitem")).toContainText([
    COMPLAINT,
    /Latest.*Actually/,
  ]);
  await checkOnAPhone(page, "follow-up");

  await desk.call("POST", `${path}/take`);
  await followUp("Hello?");
  await page.goto("/?tab=all&new=yes");
  await expect(queueRows(page)).toHaveText([new RegExp(`#${ticket.number} .*New message`)]);
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("a mail shows its addressees, its attachment and its folded history, all as text", async ({
  page,
  desk,
  service,
}) => {
  const customer = desk.customer();
  const posted = await postMail(page, service.token, [
    `From: "<b>Robin</b>" <${customer.email}>`,
    "To: support@testbed.example",
    "Cc: accounts@customer.example",
    "Subject: Re: Your invoice",
    "Content-Type: multipart/mixed; boundary=part",
    "",
    "--part",
    "",
    COMPLAINT,
    "",
    "On Mon, 1 Jun 2026 at 09:00, Support <support@testbed.example> wrote:",
    "> Here is your <i>invoice</i>.",
    "--part",
    'Content-Disposition: attachment; filename="statement.txt"',
    "",
    "Two charges.",
    "--part--",
  ]);
  const ticket = await desk.settled(((await posted.json()) as Ticket).id);
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);

  const conversation = card(page, "Conversation");
  await expect(conversation).toContainText(`From <b>Robin</b> ${customer.email}`);
  await expect(conversation).toContainText("Sender not verified");
  await expect(conversation).toContainText("CC accounts@customer.example");
  const history = conversation.getByText("Here is your <i>invoice</i>.");
  await expect(history).toBeHidden();
  await conversation.getByText("Quoted history").click();
  await expect(history).toBeVisible();

  const download = page.waitForEvent("download");
  await conversation.getByRole("link", { name: "statement.txt" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe("Two charges.");
  await expect(approveButton(page)).toHaveCSS("opacity", "1");
  await checkOnAPhone(page, "mail");
});

test("the queue points to a message that was set aside, until it is dismissed", async ({
  page,
  desk,
  service,
}) => {
  expect((await postMail(page, service.token, ["This is no mail."])).status()).toBe(422);
  await desk.signIn(page, "agent", "/");
  await page.getByRole("link", { name: "See the mail" }).click();
  await expect(card(page, "Messages set aside").getByRole("link", { name: "Download" })).toBeVisible();
  await checkOnAPhone(page, "set aside");
  await button(page, "Dismiss").click();
  await button(page, "Dismiss message").click();
  await expect(page.getByText("No message is set aside")).toBeVisible();
});

test("in review mode an answer and a question both wait for a person", async ({ page, desk }) => {
  await desk.signIn(page, "admin", "/guard");
  await button(page, "Turn on review mode").click();
  await button(page, "Turn on now").click();
  await expect(button(page, "Turn off review mode")).toBeVisible();

  const answered = await desk.submit({ text: "What is your refund policy?" });
  await page.goto(`/tickets/${answered.id}`);
  await expect(card(page, "Proposal")).toContainText("every reply waits for a person");
  await page.getByRole("button", { name: "Approve and send the answer" }).click();
  await expect(card(page, "Conversation")).toContainText("Reply recorded");

  const asked = await desk.submit({ text: COMPLAINT });
  await page.goto(`/tickets/${asked.id}`);
  await expect(card(page, "Conversation")).toContainText("Draft, not sent");
  await expect(button(page, "Send")).toBeEnabled();
  await checkOnAPhone(page, "draft");
  await button(page, "Send").click();
  await expect(card(page, "Conversation")).toContainText("Reply recorded");
  await expect(button(page, "Send")).toBeHidden();
  expect((await desk.settled(asked.id)).reply).toEqual({ ...asked.reply, sent: true });
});

test("in shadow mode an approval sends nothing and does nothing", async ({ page, desk }) => {
  await desk.call("POST", "/modes", { shadow: true });
  const { customer, ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await expect(page.getByText("Shadow mode is on.")).toBeVisible();
  await expect(card(page, "Proposal")).toContainText("Approving sends nothing and does nothing.");
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toContainText("nothing on it is sent or carried out");
  await check(page, "shadow");
  expect(await desk.settled(ticket.id)).toMatchObject({ status: "closed", reply: null });
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});
