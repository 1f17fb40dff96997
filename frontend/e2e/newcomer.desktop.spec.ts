import { startService } from "./support/service";
import { approveButton, card, expect, test as base } from "./support/test";

const test = base.extend<{ demo: Awaited<ReturnType<typeof startService>> }>({
  demo: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const demo = await startService();
      await use(demo);
      await demo.stop();
    },
    { timeout: 120_000 },
  ],
});

test("a newcomer follows the printed link and refunds the demo's double charge", async ({ page, demo }) => {
  await page.goto(demo.link);
  await expect(page).toHaveURL(`${demo.url}/`);
  await expect(page.getByText("Built-in engine, no LLM")).toBeVisible();
  await page.getByRole("link", { name: /Charged twice this month/ }).click();

  await test.step("everything needed to decide is in view without scrolling", async () => {
    await expect(card(page, "Ledger")).toContainText("In question");
    await expect(card(page, "Ledger")).toContainText("Its twin");
    await expect(card(page, "Proposal")).toContainText("29.00 USD paid, 0.00 refunded");
    await expect(card(page, "Proposal")).toContainText("This pays nobody.");
    for (const name of ["Conversation", "Customer", "Ledger", "Policy", "Proposal"]) {
      await expect(card(page, name)).toBeInViewport({ ratio: 1 });
    }
  });

  await approveButton(page).click();
  await expect(card(page, "Ledger").getByRole("row", { name: /From this ticket/ })).toContainText(
    "−29.00 USD",
  );
  await expect(card(page, "Conversation")).toContainText("we refunded 29.00 USD");

  await test.step("the spent link leads a signed-in browser to the queue", async () => {
    await page.goto(demo.link);
    await page.getByRole("link", { name: "Continue as owner" }).click();
    await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();
  });
});
