import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { check, checkOnceArmed } from "./support/accessibility";
import type { Desk } from "./support/desk";
import { testOn } from "./support/own-service";
import { type Subscriber, writeSubscribers } from "./support/subscribers";
import { approveButton, button, card, expect } from "./support/test";

const ARTICLE = `---
audience: public
url: https://help.example/stolen-keys
---

# Stolen keys

If an API key was leaked or stolen, revoke it under Settings, then Keys.
`;

const test = testOn((folder) => {
  writeSubscribers(folder);
  writeFileSync(join(folder, "docs/stolen-keys.md"), ARTICLE);
  const other =
    "---\naudience: public\nurl: https://help.example/codes\n---\n# Sign-in codes\n\nUse an authenticator.";
  writeFileSync(join(folder, "docs/codes.md"), other);
  writeFileSync(
    join(folder, "docs/tokens.md"),
    "---\nurl: https://wiki.example/t\n---\n# Our authenticator\n\nAsk Ines.",
  );
});

const reportALeak = (desk: Desk, id: Subscriber) =>
  desk.submit({
    text: "Our API key was leaked and someone has hacked our account. Please help.",
    requester: { email: `noor@${id}.example`, verified: true },
  });

test("a hand-over comes first, and a reply is written beside it, from its draft, with links", async ({
  page,
  desk,
}) => {
  const ticket = await reportALeak(desk, "behind");
  await desk.approve(ticket);
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);

  const handover = card(page, "Hand-over");
  await expect(handover).toContainText(
    /For Security\s*Urgent.*reports a security problem.*“Our API key was leaked/,
  );
  await expect(handover.getByRole("list")).toContainText("TB-77");
  await expect(page.getByRole("heading", { name: /^(Hand-over|Conversation)$/ })).toHaveText([
    "Hand-over",
    "Conversation",
  ]);
  await handover.getByText("Stolen keys").click();
  await expect(handover.getByRole("link")).toHaveAttribute("href", "https://help.example/stolen-keys");
  await check(page, "a hand-over");

  await button(page, "Edit and send").click();
  const reply = page.getByRole("textbox", { name: "Reply" });
  await expect(reply).toHaveValue(ticket.proposal?.handover?.draft ?? "no draft");
  await page
    .getByRole("group", { name: "Insert a link" })
    .getByRole("button", { name: "Stolen keys" })
    .click();
  await expect(reply).toHaveValue(/Thank you.*Stolen keys: https:\/\/help.example\/stolen-keys/s);
  await page.keyboard.type(" Do that first.");
  await button(page, "Search the articles").click();
  await page.keyboard.type("authenticator");
  await expect(page.getByRole("group", { name: "Insert a link" }).getByRole("button")).toHaveText([
    "Search the articles",
    "Sign-in codes",
  ]);
  await page.keyboard.press("Enter");
  const written = /stolen-keys Do that first.\n\nSign-in codes: https:\/\/help.example\/codes/;
  await expect(reply).toHaveValue(written);
  await expect(card(page, "Conversation")).toBeInViewport();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.keyboard.press("Escape");
  await expect(button(page, "Edit and send")).toBeFocused();
  await expect(card(page, "Your drafts")).toContainText("Do that first.");
  await page.reload();
  await expect(reply).toHaveValue(written);
  await button(page, "Search the articles").click();
  await check(page, "a reply from a draft");
  await button(page, "Record reply").click();

  await expect(card(page, "Conversation")).toContainText("https://help.example/stolen-keys");
  await expect(button(page, "Edit and send")).toHaveCount(0);
  await button(page, "Reply").click();
  await expect(reply).toHaveValue("");
});

test("while the escalation waits, the draft can take the place of its reply", async ({ page, desk }) => {
  const ticket = await reportALeak(desk, "growing");
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);
  await button(page, "Use as the reply").click();
  await checkOnceArmed(page, "a hand-over that waits");
  await approveButton(page).click();

  await expect(card(page, "Outcome")).toBeVisible();
  expect((await desk.settled(ticket.id)).reply?.text).toBe(ticket.proposal?.handover?.draft);
  await expect(button(page, "Edit and send")).toHaveCount(0);
});
