import { readFileSync } from "node:fs";

import { check } from "./support/accessibility";
import { button, card, expect, queueRows, test } from "./support/test";

test("Insights counts by topic, and its export has the payment @desktop", async ({ page, desk }) => {
  const { customer, ticket } = await desk.doubleCharge();
  await desk.approve(ticket);
  await desk.settled(ticket.id);
  await desk.submit({
    text: "Someone has hacked our account and changed the password.",
    requester: { email: customer.email, verified: true },
  });
  await desk.signIn(page, "lead", `/?q=${customer.email}`);
  await expect(queueRows(page).filter({ hasText: "hacked" })).toContainText("Urgent");

  await page.goto("/insights?days=7");
  await expect(card(page, "By topic").getByRole("row", { name: /^Double charge [1-9]/ })).toBeVisible();
  await expect(card(page, "Reasons for a hand-over")).toContainText(/always go to a person.*Security report/);
  await check(page, "insights by topic");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export payments" }).click();
  expect((await download).url()).toContain("days=7");
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(
    new RegExp(`,refund,${customer.id},.*,${ticket.proposal?.amount},USD,Double charge,owner,`),
  );
});

test("an admin erases a customer, once they have seen what goes and typed the id", async ({ page, desk }) => {
  const { customer, ticket } = await desk.doubleCharge();
  await desk.signIn(page, "admin", `/customers/${customer.id}`);
  await button(page, "Erase").click();
  await expect(page.getByRole("list", { name: "What goes" })).toContainText(`Tickets: 1 (#${ticket.number})`);
  await expect(page.getByRole("list", { name: "What stays" })).toContainText("amounts");
  await expect(button(page, "Erase for good")).toBeDisabled();
  await page.getByLabel("to confirm").fill(customer.id);
  await check(page, "erasing a customer");
  await button(page, "Erase for good").click();

  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Erased customer");
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("main")).not.toContainText(customer.email);
  await check(page, "an erased customer");
});
