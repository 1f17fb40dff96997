import { randomUUID } from "node:crypto";

import { button, expect, queueRows, test } from "./support/test";

test("a ticket that is assigned to me is in Mine until it is done @desktop", async ({ page, desk }) => {
  const { customer, ticket, path } = await desk.doubleCharge();
  const me = await desk.signIn(page, "agent", "/?tab=mine");
  await desk.call("POST", `${path}/assignee`, { person_id: me.id });
  await expect(queueRows(page)).toContainText([customer.name]);
  await expect(page.getByRole("link", { name: "Mine 1" })).toBeVisible();
  await desk.approve(ticket);
  await expect(page.getByText("No ticket is waiting for you")).toBeVisible();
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
