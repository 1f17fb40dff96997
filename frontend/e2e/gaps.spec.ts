import { check } from "./support/accessibility";
import { test } from "./support/own-service";
import { button, card, expect } from "./support/test";

const LINK = "https://help.example/dark-mode";
const ANSWER = "Yes, there is a dark mode. Open Settings, then Appearance, and turn on the dark theme.";

test("an unanswered question shows as a gap, and its article answers the next one", async ({
  page,
  desk,
}) => {
  const ask = (text: string) =>
    desk.submit({ text, requester: { email: desk.customer().email, verified: true } });
  const first = await ask("Is there a dark mode?\n\nThanks,\nIlse");
  await ask("How do I turn on the dark theme?");
  await desk.approve(first);
  await desk.call("POST", `/tickets/${first.id}/replies`, { text: `Hi Ilse,\n\n${ANSWER}\n\nBest,\nSam` });

  await desk.signIn(page, "lead", "/gaps");
  const gap = page.getByRole("listitem").filter({ hasText: "Is there a dark mode?" });
  await expect(gap).toContainText("2 tickets");
  await check(page, "gaps");
  await gap.getByRole("link").click();

  await expect(page.getByLabel("Text")).toHaveValue(ANSWER);
  await page.getByLabel("Link").fill(LINK);
  await expect(card(page, "Who asked")).toContainText("This draft would answer 2 of 2.");
  await check(page, "the article for a gap");
  await button(page, "Review the change").click();
  await button(page, "Accept").click();
  await button(page, "Accept change").click();
  await expect(page.getByText(/^Accepted by/)).toBeVisible();

  const next = await ask("Does the app have a dark mode?");
  expect(next.status).toBe("resolved");
  expect(next.reply?.text).toContain(LINK);
  await page.goto("/gaps");
  await expect(card(page, "Questions that the agent could not answer")).toContainText(/No gaps|Last asked/);
  await expect(gap).toHaveCount(0);
});
