import { approveButton, button, card, expect, test } from "./support/test";

test("approving puts one refund in the ledger and records the reply", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  const ledger = card(page, "Ledger");
  await expect(ledger.getByRole("row", { name: /In question/ })).toContainText(
    `Charge ${customer.charges.second}`,
  );
  await expect(ledger.getByRole("row", { name: /Its twin/ })).toContainText(
    `Charge ${customer.charges.first}`,
  );
  await expect(card(page, "Proposal")).toContainText(`Reply to the requester, ${customer.email}`);
  await expect(card(page, "Proposal")).toContainText("A refund cannot be taken back.");

  const decision = page.waitForRequest("**/decision");
  await approveButton(page).dblclick();

  expect(Object.keys((await decision).postDataJSON())).toEqual(["proposal_id", "decision", "terms"]);
  await expect(ledger.getByRole("row", { name: /From this ticket/ })).toContainText("−49.00 USD");
  await expect(card(page, "Conversation")).toContainText("we refunded 49.00 USD");
  expect(await desk.refundsTo(customer.id)).toEqual(["49.00"]);
});

test("a lower amount and an edited reply are previewed, then carried out", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await button(page, "Edit").click();

  await page.getByLabel("Amount in USD").fill("60");
  await expect(page.getByRole("alert")).toContainText("Cannot approve 60.00 USD");
  await expect(approveButton(page)).toBeDisabled();

  await page.getByLabel("Amount in USD").fill("20");
  await page.getByRole("textbox", { name: "Reply" }).fill("Sorry for the muddle.");
  await expect(card(page, "Proposal").getByRole("figure")).toContainText(
    /Sorry for the muddle.*refunded 20.00 USD/s,
  );
  await approveButton(page).click();

  await expect(card(page, "Conversation")).toContainText(/Sorry for the muddle.*refunded 20.00 USD/s);
  expect(await desk.refundsTo(customer.id)).toEqual(["20.00"]);
});

test("denying needs a reason, which the audit log shows", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await button(page, "Deny").click();
  await button(page, "Deny proposal").click();
  await expect(page.getByRole("textbox", { name: "Reason" })).toBeFocused();

  await page.getByRole("textbox", { name: "Reason" }).fill("Two real purchases.");
  await button(page, "Deny proposal").click();
  await expect(card(page, "Outcome")).toContainText("Denied by Sam");
  expect(await desk.refundsTo(customer.id)).toEqual([]);

  await page.getByRole("link", { name: "Audit entries" }).click();
  await expect(page.getByText("Reason: Two real purchases.")).toBeVisible();
});

test("a large refund needs two different people", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge({ kind: "needsTwo" });
  const first = await desk.signIn(page, "lead", path);
  await approveButton(page).click();
  await expect(page.getByText("You have approved this. A second person must approve it too.")).toBeVisible();
  await expect(approveButton(page)).toBeDisabled();
  expect(await desk.refundsTo(customer.id)).toEqual([]);

  await desk.signIn(page, "lead", path);
  await expect(page.getByText(`1 of 2 approvals. ${first.name} approved 400.00 USD.`)).toBeVisible();
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toBeVisible();
  expect(await desk.refundsTo(customer.id)).toEqual(["400.00"]);
});

test("an agent is told why an amount is over their limit, and may lower it", async ({ page, desk }) => {
  const { path } = await desk.doubleCharge({ kind: "needsLead" });
  await desk.signIn(page, "agent", path);
  await expect(page.getByText("150.00 USD is above an agent's limit of 100.00 USD")).toBeVisible();
  await expect(approveButton(page)).toBeDisabled();

  await button(page, "Edit").click();
  await page.getByLabel("Amount in USD").fill("100.00");
  await expect(approveButton(page)).toBeEnabled();
});

test("undoing an approval moves no money, and the proposal waits again", async ({ page, desk }) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await approveButton(page).click();
  await page.getByRole("button", { name: /^Undo/ }).dblclick();

  await expect(approveButton(page)).toBeEnabled();
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("a plan change shows the account before and after, and is reverted through the gate", async ({
  page,
  desk,
}) => {
  const { email } = desk.customer();
  const ticket = await desk.submit({
    text: "Please upgrade my account to the premium plan.",
    requester: { email, verified: true },
  });
  await desk.signIn(page, "agent", `/tickets/${ticket.id}`);
  await expect(card(page, "Proposal").getByRole("definition")).toHaveText([
    "basic at 49.00 USD a month",
    "premium at 150.00 USD a month",
    "Now",
    /^150.00\sUSD a month/,
  ]);
  await approveButton(page).click();

  await button(page, "Revert").click();
  await expect(card(page, "Customer")).toContainText("Premium");
  await expect(card(page, "Proposal")).toContainText("Move the account to the basic plan");
  await approveButton(page).click();
  await expect(card(page, "Customer")).toContainText("Basic");
});

test("a lead replaces the proposal with a refund outside the window, giving a reason @desktop", async ({
  page,
  desk,
}) => {
  const { customer, path } = await desk.doubleCharge();
  await desk.signIn(page, "lead", path);
  await button(page, "Replace").click();
  const oldCharge = await page.getByRole("option", { name: customer.charges.old }).getAttribute("value");
  await page.getByRole("combobox", { name: "Action" }).selectOption(oldCharge);
  await expect(page.getByRole("dialog")).toContainText("outside the refund window");
  await page.getByLabel("Reason to override the policy").fill("Promised by sales.");
  await button(page, "Propose").click();

  await expect(card(page, "Proposal")).toContainText("Overrides the policy: Promised by sales.");
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toBeVisible();
  expect(await desk.refundsTo(customer.id)).toEqual(["20.00"]);
});

test("spaces are no reason to deny, and an emptied reply is refused in plain words", async ({
  page,
  desk,
}) => {
  const { ticket, path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await button(page, "Deny").click();
  const reason = page.getByRole("textbox", { name: "Reason" });
  await reason.fill("   ");
  await button(page, "Deny proposal").click();
  await expect(reason).toHaveJSProperty("validationMessage", "Write more than spaces here.");
  await button(page, "Close dialog").click();

  await button(page, "Edit").click();
  await page.getByRole("textbox", { name: "Reply" }).fill("");
  await expect(page.getByRole("alert")).toHaveText('The field "reply" must not be empty.');
  expect((await desk.settled(ticket.id)).status).toBe("awaiting_approval");
});

test("Next is in view after approving", async ({ page, desk }) => {
  const { path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await approveButton(page).click();
  await expect(card(page, "Outcome")).toBeInViewport();
  await expect(button(page, "Next")).toBeInViewport();
});
