import { check } from "./support/accessibility";
import { COMPLAINT } from "./support/desk";
import { button, card, expect, test } from "./support/test";

test("a lead tries past tickets, and opens those behind a figure", async ({ page, desk }) => {
  const { email } = desk.customer();
  const rows = [
    "Ticket ID;Requester email;Created at;Description",
    `41;${email};1 minute ago;${COMPLAINT}`,
    `42;${email};20 days ago;<img src=x> Our lawyer will be writing to you about this contract.`,
    `43;${email};some time;Hello`,
  ];
  await desk.signIn(page, "lead", "/backtests");
  await check(page, "backtests");
  await page
    .getByLabel("Past tickets")
    .setInputFiles({ name: "spring.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\r\n")) });
  await button(page, "Try these tickets").click();

  await expect(card(page, "Left out")).toContainText("spring.csv, line 4, column Created at");
  const proposed = card(page, "Money").getByRole("link", { name: /The agent would propose/ });
  await expect(proposed).toContainText("49.00 USD", { timeout: 30_000 });
  await check(page, "backtest report");
  await proposed.click();
  await expect(card(page, "Refunds in USD: the agent would propose")).toContainText(COMPLAINT);
  await check(page, "backtest tickets");
});
