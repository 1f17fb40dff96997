import type { Page } from "@playwright/test";

import { check } from "./support/accessibility";
import { test } from "./support/own-service";
import { button, card, expect } from "./support/test";

const PARAPHRASE = "You sent us a purple gremlin. Could you deal with it?";
const UNRELATED = "Please move us to the purple theme that you people showed us.";

async function accept(page: Page) {
  await button(page, "Accept").click();
  await button(page, "Accept change").click();
  await expect(page.getByText(/^Accepted by/)).toBeVisible();
}

test("a misread ticket becomes a lesson, which turns a paraphrase and no other ticket @desktop", async ({
  page,
  desk,
}) => {
  // Each of these customers was charged twice.
  const send = (text: string) =>
    desk.submit({ text, requester: { email: desk.customer().email, verified: true } });
  const misread = await send("Please deal with the purple gremlin that you sent us, says Priya Raman.");
  const [before, unrelated] = [await send(PARAPHRASE), await send(UNRELATED)];
  expect([misread.proposal?.action, before.proposal?.action]).toEqual(["escalate", "escalate"]);

  await desk.signIn(page, "lead", `/tickets/${misread.id}`);
  await button(page, "Deny").click();
  await page.getByRole("textbox", { name: "Reason" }).fill("It is their word for a double charge.");
  await page.getByLabel("What the ticket meant").selectOption("They were charged twice");
  await button(page, "Deny proposal").click();
  await expect(card(page, "Outcome")).toBeVisible();

  await page.goto("/policy/lessons");
  await card(page, "Misread tickets").getByRole("link", { name: "Make a lesson" }).click();
  const words = page.getByLabel("The customer's words");
  await expect(words).toHaveValue("Please deal with the purple gremlin that you sent us, says [name].");
  await words.fill("Please deal with the purple gremlin that you sent us.");
  await button(page, "Review the change").click();
  const turned = page.getByRole("list", { name: "Tickets that differ" });
  await expect(turned).toContainText(`#${before.number}`);
  await expect(turned).not.toContainText(UNRELATED);
  await check(page, "pending lesson");
  await accept(page);

  expect(await send(PARAPHRASE)).toMatchObject({
    status: "awaiting_approval",
    proposal: { action: "refund" },
  });
  expect(await send(UNRELATED)).toMatchObject({
    request: unrelated.request,
    status: unrelated.status,
    proposal: { action: unrelated.proposal?.action, summary: unrelated.proposal?.summary },
  });

  await page.goto("/policy/lessons");
  await button(page, "Take back").click();
  await expect(page.getByRole("figure")).toContainText("Lesson taken back");
  await accept(page);
});

test("a lesson can name the section that answers a question", async ({ page, desk }) => {
  const { id } = await desk.submit({ text: "How long is the fuse on getting my cash again?" });
  await desk.signIn(page, "lead", `/tickets/${id}`);
  await button(page, "Say what it meant").click();
  await page.getByLabel("What the ticket meant").selectOption("They ask what an article can answer");
  await button(page, "Save").click();
  await page.getByRole("link", { name: "Make a lesson of it" }).click();
  await page.getByLabel("The article that answers it").selectOption("Refunds");
  await page.getByLabel("Its section").selectOption("Other refunds");
  await check(page, "new lesson");
  await button(page, "Review the change").click();
  await expect(page.getByRole("figure")).toContainText("Refunds: Other refunds");
  await button(page, "Withdraw").click();
  await button(page, "Withdraw change").click();
  await expect(page.getByText(/^Withdrawn by/)).toBeVisible();

  await page.goto("/policy/lessons");
  await check(page, "misread tickets");
  await button(page, "Dismiss").click();
  await expect(card(page, "Misread tickets")).toContainText("None waits");
});
