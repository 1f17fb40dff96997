import { readFileSync } from "node:fs";

import type { Ticket } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { expect, test } from "./support/test";

test("a withdrawn refund reads as withdrawn under its customer, and nets to nothing", async ({
  page,
  desk,
}) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  await desk.approve(ticket);
  const again = await desk.call<Ticket>("POST", `${path}/undo`, { proposal_id: ticket.proposal?.id });
  expect(again.status).toBe("awaiting_approval");
  await desk.signIn(page, "viewer", `/audit?customer=${customer.id}`);
  await expect(page.getByRole("list", { name: "Entries" }).locator("summary")).toHaveText([
    `Approval undone Refund · 49.00 USD · customer ${customer.id}`,
    `Proposal approved Refund · 49.00 USD · customer ${customer.id} Later undone`,
  ]);
  await check(page, "withdrawn refund");

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Export CSV" }).click();
  const lines = readFileSync(await (await download).path(), "utf8")
    .trim()
    .split("\r\n");
  expect(lines.map((line) => line.split(",").at(-2))).toEqual(["net_approved", "49.00", "-49.00"]);
});

test("the filters show what is applied, and nothing else @desktop", async ({ page, desk }) => {
  const [from, to] = [page.getByLabel("From", { exact: true }), page.getByLabel("To", { exact: true })];
  const entries = page.getByRole("list", { name: "Entries" });
  await desk.signIn(page, "viewer", "/audit");
  await from.fill("2001-02-01");
  await to.fill("2001-01-01");
  await expect(page.getByText("The range ends before it starts.")).toBeVisible();

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(entries).toBeVisible();
  await expect(from).toHaveValue("");
  await expect(to).toHaveValue("");
  await page.goBack();
  await expect(to).toHaveValue("2001-01-01");

  await test.step("a day that is half erased is neither applied nor left showing", async () => {
    await to.press("Backspace");
    await page.getByRole("heading", { name: "Audit log" }).click();
    await expect(entries).toBeVisible();
    expect(await to.evaluate((box: HTMLInputElement) => box.validity.badInput)).toBe(false);
  });

  await test.step("a day can be typed key by key", async () => {
    await to.pressSequentially("03032002");
    await expect(page).toHaveURL(/to=2002-03-03/);
    await expect(to).toHaveValue("2002-03-03");
  });

  await page.goto("/audit?to=2001-02-31&event=session.started");
  await expect(entries).toBeVisible();
  await expect(page.getByLabel("Event")).toHaveValue("session.started");
});
