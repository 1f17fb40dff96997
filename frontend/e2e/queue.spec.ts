import { randomUUID } from "node:crypto";

import { check } from "./support/accessibility";
import { approveButton, button, expect, queueRows, test } from "./support/test";

test("a ticket that is assigned to me is in Mine until it is done @desktop", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const me = await desk.signIn(page, "agent", "/?tab=mine");
  await desk.call("POST", `${path}/assignee`, { person_id: me.id });
  await expect(queueRows(page)).toContainText([customer.name]);
  await expect(page.getByRole("link", { name: "Mine 1" })).toBeVisible();
  await desk.approve(ticket);
  await expect(page.getByText("No ticket is waiting for you")).toBeVisible();
});

test("the queue shows the first of two approvals", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge({ kind: "needsTwo" });
  const first = await desk.signIn(page, "lead", path);
  await approveButton(page).click();
  await expect(page.getByText("A second person must approve it too.")).toBeVisible();
  await page.goto(`/?customer=${customer.id}`);
  await expect(queueRows(page)).toContainText(["1 of 2, by you"]);
  await desk.signIn(page, "lead", `/?customer=${customer.id}`);
  await expect(queueRows(page)).toContainText([`1 of 2, by ${first.name}`]);
  await check(page, "half signed");
});

test("tickets and customers are found by mail domain @desktop", async ({ page, desk }) => {
  const domain = `firm-${randomUUID().slice(0, 8)}.example`;
  const ticket = await desk.submit({ text: "Where is my invoice?", requester: { email: `pat@${domain}` } });
  await desk.signIn(page, "viewer", "/?tab=all");
  await page.getByLabel("Search tickets").fill(`@${domain}`);
  await expect(queueRows(page)).toHaveText([new RegExp(`^#${ticket.number} `)]);

  await page.goto("/customers");
  await page.getByRole("searchbox").fill("customer.example");
  await expect(page.getByText(/Robin Tester/).first()).toBeVisible();
});

test("a second page that empties gives way to the first @desktop", async ({ page, desk }) => {
  const subject = `paged${randomUUID().slice(0, 8)}`;
  const first = await desk.doubleCharge({ subject });
  const last = await desk.doubleCharge({ subject });
  await desk.signIn(page, "agent", `/?q=${subject}&after=${first.ticket.number}`);
  await expect(queueRows(page)).toContainText([last.customer.name]);
  await expect(button(page, "Previous page")).toBeEnabled();
  await desk.approve(last.ticket);
  await expect(queueRows(page)).toContainText([first.customer.name]);
  await expect(page).toHaveURL(`/?q=${subject}`);
});
