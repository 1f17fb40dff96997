import { COMPLAINT } from "./support/desk";
import { approveButton, button, card, expect, queueRows, test } from "./support/test";

test("a new ticket opens, and its steps and proposal arrive by themselves", async ({ page, desk }) => {
  const customer = desk.customer();
  await desk.signIn(page, "agent", "/");
  await button(page, "New ticket").click();
  await page.getByRole("textbox", { name: "Message" }).fill(COMPLAINT);
  await page.getByLabel("Requester").fill(customer.name);
  await page.getByRole("button", { name: customer.email }).click();
  await page.getByLabel("Verified").check();
  await button(page, "Create ticket").click();

  await expect(card(page, "Proposal")).toContainText("By the built-in engine");
  await expect(card(page, "Customer")).toContainText("Verified");
  await card(page, "Record")
    .getByText(/^\d+ steps/)
    .click();
  const steps = page.getByRole("list", { name: "Steps" });
  await expect(steps).toContainText("Waiting for a person.");

  await desk.call("POST", `${new URL(page.url()).pathname}/notes`, { text: "Seen." });
  await expect(steps).toContainText("Added a note.");
});

test("someone else's decision shows at once", async ({ page, desk }) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await button(page, "Deny").click();

  await desk.call("POST", `${path}/decision`, { proposal_id: ticket.proposal?.id, decision: "approve" });
  await expect(card(page, "Outcome")).toContainText("Approved by owner");
  await expect(page.getByRole("dialog")).toContainText("The proposal no longer waits.");
  await expect(button(page, "Deny proposal")).toBeDisabled();
  await expect(approveButton(page)).toBeHidden();
});

test("a proposal that changes under the reader must be read again @desktop", async ({ page, desk }) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeEnabled();
  await page.keyboard.press("a");

  await desk.call("POST", `${path}/proposals`, { action: "suspend", replaces: ticket.proposal?.id });
  await expect(page.getByRole("alert")).toContainText("The proposal changed while you had it open.");
  await page.keyboard.press("Enter");
  await expect(approveButton(page)).toBeDisabled();

  await button(page, "I have read the new proposal").click();
  await expect(approveButton(page)).toBeEnabled();
  expect((await desk.settled(ticket.id)).status).toBe("awaiting_approval");
});

test("the queue says when it is offline, and catches up after a proxy's error", async ({
  page,
  context,
  desk,
}) => {
  const customer = desk.customer();
  await desk.signIn(page, "agent", `/?customer=${customer.id}`);
  await expect(page.getByText("No ticket here matches")).toBeVisible();

  await context.setOffline(true);
  await expect(page.getByText("Offline.")).toBeVisible();
  await desk.submit({ text: COMPLAINT, requester: { email: customer.email, verified: true } });
  await page.route("**/api/v1/changes", (route) => route.fulfill({ status: 502 }), { times: 1 });
  await context.setOffline(false);

  await expect(queueRows(page)).toHaveCount(1);
  await expect(page.getByText("Offline.")).toBeHidden();
});

test("an approval made offline fails, and does not go out later @desktop", async ({
  page,
  context,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeEnabled();
  await context.setOffline(true);
  await approveButton(page).click();
  await expect(card(page, "Proposal").getByRole("alert")).toContainText("The service did not answer.");

  await context.setOffline(false);
  await expect(page.getByText("Offline.")).toBeHidden();
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("an approval of terms that another approver has since lowered is refused @desktop", async ({
  page,
  browser,
  baseURL,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge({ kind: "needsTwo" });
  // Without the stream, the page does not learn of the other approval.
  await page.route("**/api/v1/changes", (route) => route.abort());
  await desk.signIn(page, "lead", path);
  await expect(approveButton(page)).toBeEnabled();

  const other = await browser.newPage({ baseURL });
  await desk.signIn(other, "lead", path);
  await button(other, "Edit").click();
  await other.getByLabel("Amount in USD").fill("350");
  await other.getByRole("button", { name: /^Approve refund of 350/ }).click();
  await expect(other.getByText("1 of 2 approvals.")).toBeVisible();
  await other.close();

  await page.getByRole("button", { name: /^Approve refund of 400/ }).click();
  await expect(page.getByText("The proposal changed while you had it open.")).toBeVisible();
  await expect(approveButton(page)).toContainText("350.00");
  await expect(approveButton(page)).toBeDisabled();
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});
