import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import type { Page } from "@playwright/test";

import type { Ticket } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { type Customer, customersOf, writeCompany } from "./support/company";
import { COMPLAINT, type Desk } from "./support/desk";
import { startServiceWith } from "./support/service";
import { startSmtpServer } from "./support/smtp";
import { approveButton, button, card, expect, test as shared } from "./support/test";

type Service = Awaited<ReturnType<typeof startServiceWith>>;
type Smtp = Awaited<ReturnType<typeof startSmtpServer>>;

const SUPPORT = "support@testbed.example";
const contactOf = ({ email }: Customer) => `books.${email}`;

/** Here replies are really mailed, and each customer has a contact who can be in copy. */
const test = shared.extend<object, { service: Service; smtp: Smtp }>({
  smtp: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const smtp = await startSmtpServer();
      await use(smtp);
      await smtp.stop();
    },
    { scope: "worker" },
  ],
  service: [
    async ({ smtp }, use) => {
      const company = mkdtempSync(join(tmpdir(), "countersign-company-"));
      writeCompany(company);
      const contacts = customersOf("routine").map((each) => `${each.id},Bookkeeper,${contactOf(each)}`);
      writeFileSync(join(company, "contacts.csv"), ["customer_id,name,email", ...contacts].join("\n"));
      const settings = {
        COUNTERSIGN_MAIL_ADDRESS: SUPPORT,
        COUNTERSIGN_MAIL_AUTHSERV_ID: "mx.testbed.example",
        COUNTERSIGN_SMTP_HOST: "127.0.0.1",
        COUNTERSIGN_SMTP_PORT: String(smtp.port),
        COUNTERSIGN_SMTP_SECURITY: "none",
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

async function postMail(page: Page, { token }: Service, lines: string[]) {
  const posted = await page.request.post("/api/v1/tickets/email", {
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "message/rfc822" },
    data: lines.join("\r\n"),
  });
  await expect(posted).toBeOK();
  return ((await posted.json()) as Ticket).id;
}

/** Opens a verified customer's complaint, which has their contact and an outsider in copy. */
async function openComplaint(page: Page, desk: Desk, service: Service) {
  const customer = desk.customer();
  const id = await postMail(page, service, [
    "Authentication-Results: mx.testbed.example; dmarc=pass header.from=customer.example",
    `From: ${customer.email}`,
    `To: ${SUPPORT}`,
    `Cc: ${contactOf(customer)}, friend@elsewhere.example`,
    "Subject: Charged twice",
    "",
    COMPLAINT,
  ]);
  await desk.settled(id);
  await desk.signIn(page, "agent", `/tickets/${id}`);
  return { id, holder: customer.email, contact: contactOf(customer) };
}

async function reply(page: Page, hint: string, submitLabel = "Send reply") {
  await button(page, "Reply").click();
  await page.getByRole("textbox", { name: "Reply" }).fill("We are looking into it.");
  await expect(card(page, "Reply to the customer")).toContainText(hint);
  await button(page, submitLabel).click();
  return card(page, "Conversation").getByRole("listitem").filter({ hasText: "We are looking into it." });
}

async function takeAndReply(page: Page, contact: string) {
  await button(page, "Take").click();
  await button(page, "Set aside and take").click();
  return reply(page, `with ${contact} in copy`);
}

test("the proposal says who is in copy, and the reply goes to just those", async ({
  page,
  desk,
  service,
  smtp,
}) => {
  const { id, holder, contact } = await openComplaint(page, desk, service);
  await expect(card(page, "Proposal")).toContainText(`${holder}, with ${contact} in copy`);
  await expect(card(page, "Proposal")).not.toContainText("friend@");
  await expect(approveButton(page)).toHaveCSS("opacity", "1");
  await check(page, "proposal with a copy");

  await desk.approve(await desk.settled(id));
  await button(page, "Mark done").click();
  await button(page, "Record as done").click();
  await expect(card(page, "Conversation")).toContainText(`Mailed To ${holder} · CC ${contact}`);
  expect(smtp.to(holder).map(({ recipients }) => recipients)).toEqual([[holder, contact]]);
});

test("a refused copy is shown, and sent again, for that recipient alone", async ({
  page,
  desk,
  service,
  smtp,
}) => {
  const { holder, contact } = await openComplaint(page, desk, service);
  smtp.unknown.add(contact);
  const sent = await takeAndReply(page, contact);
  await expect(sent).toContainText(`Mailed To ${holder}`);
  await expect(sent).toContainText(`Could not be mailed CC ${contact}`);
  await expect(sent).toContainText("550: 5.1.1 No such user");
  await expect(button(page, "Try again")).toBeHidden();
  await check(page, "refused copy");

  smtp.unknown.delete(contact);
  await button(page, "Send this copy again").click();
  await expect(sent).toContainText(`Mailed To ${holder} · CC ${contact}`);
  expect([smtp.to(holder).length, smtp.to(contact).length]).toEqual([1, 1]);
});

test("a bounced copy is shown for that recipient alone", async ({ page, desk, service, smtp }) => {
  const { id, holder, contact } = await openComplaint(page, desk, service);
  const sent = await takeAndReply(page, contact);
  await expect(sent).toContainText(`Mailed To ${holder} · CC ${contact}`);

  await postMail(page, service, [
    "From: MAILER-DAEMON@customer.example",
    `To: ${SUPPORT}`,
    "Subject: Mail delivery failed",
    `X-Failed-Recipients: ${contact}`,
    "",
    "The mailbox is full. These were the headers:",
    "",
    ...smtp.to(contact).flatMap(({ lines }) => lines.slice(0, lines.indexOf(""))),
  ]);
  await expect(sent).toContainText(`Came back CC ${contact}`);
  await expect(sent).toContainText(`Mailed To ${holder}`);
  await expect(button(page, "Send this copy again")).toBeVisible();
  expect((await desk.settled(id)).status).toBe("escalated");
});

test("an old reply keeps its address when the ticket's customer is changed", async ({ page, desk }) => {
  const [first, second] = [desk.customer(), desk.customer()];
  const { id } = await desk.submit({ text: `${COMPLAINT} My customer id is ${first.id}.` });
  await desk.call("POST", `/tickets/${id}/take`);
  await desk.signIn(page, "agent", `/tickets/${id}`);
  const sent = await reply(page, `It goes by e-mail to the account holder, ${first.email}`);
  await expect(sent).toContainText(`Mailed To ${first.email}`);

  await button(page, "Change the customer").click();
  await page.getByLabel("Search customers").fill(second.email);
  await page.getByRole("button", { name: second.email }).click();
  await expect(card(page, "Customer")).toContainText(second.email);
  await page.reload();
  await expect(sent).toContainText(`Mailed To ${first.email}`);
  await expect(sent).not.toContainText(second.email);
});

test("a reply to a forward that names no writer is not mailed, and says so", async ({
  page,
  desk,
  service,
}) => {
  const id = await postMail(page, service, [
    "From: sam@testbed.example",
    `To: ${SUPPORT}`,
    "Subject: Fwd: A call",
    "",
    "They want their money back.",
  ]);
  await desk.signIn(page, "agent", `/tickets/${id}`);
  const recorded = await reply(page, "No e-mail is sent.", "Record reply");
  await expect(recorded).toContainText("Reply recorded");
});
