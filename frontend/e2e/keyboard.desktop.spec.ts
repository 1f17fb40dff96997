import { approveButton, button, card, expect, queueRows, test } from "./support/test";

test("held and repeated keys approve one ticket, and never the next", async ({ page, desk }) => {
  const subject = `keys${desk.customer().id.slice(2)}`;
  const first = await desk.doubleCharge({ subject });
  const second = await desk.doubleCharge({ subject });
  await desk.signIn(page, "agent", `/?q=${subject}`);
  const { keyboard } = page;
  await expect(queueRows(page)).toHaveCount(2);
  await keyboard.press("j");
  await keyboard.press("Enter");
  await expect(approveButton(page)).toBeEnabled();

  // Pressing a key that is already down sends a repeat, as holding it does.
  for (const key of ["a", "a", "Enter", "Enter", "Enter"]) await keyboard.down(key);
  await expect(card(page, "Outcome")).toContainText("Approved by Sam");
  await keyboard.press("j");
  await expect(card(page, "Customer")).toContainText(second.customer.id);
  await expect(approveButton(page)).toBeEnabled();

  for (const key of ["a", "Enter"]) await keyboard.down(key);
  for (const key of ["a", "Enter"]) await keyboard.up(key);
  for (const key of ["Enter", "Enter", "a", "a"]) await keyboard.press(key);
  await expect(approveButton(page)).toBeFocused();

  await keyboard.press("u");
  await expect(queueRows(page)).toHaveCount(1);
  expect(await desk.refundsTo(first.customer.id)).toEqual(["49.00"]);
  expect(await desk.refundsTo(second.customer.id)).toEqual([]);
});

test("letters typed into a field are not shortcuts", async ({ page, desk }) => {
  const { path } = await desk.doubleCharge();
  await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeEnabled();
  await page.keyboard.press("d");
  await page.keyboard.type("a joke, sadly");
  await page.keyboard.press("Control+Enter");
  await expect(card(page, "Outcome")).toContainText("a joke, sadly");

  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
});

test("a long queue pages forwards and back, and a page has a link", async ({ page, desk }) => {
  const subject = `paging${desk.customer().id.slice(2)}`;
  const submit = () => desk.call<{ id: string }>("POST", "/tickets", { subject, text: "Thanks!" });
  const tickets = await Promise.all(Array.from({ length: 52 }, submit));
  await desk.call("POST", "/closures", { ticket_ids: tickets.map(({ id }) => id) });
  await desk.signIn(page, "viewer", `/?tab=all&q=${subject}`);
  await expect(queueRows(page)).toHaveCount(50);

  await page.keyboard.press("]");
  await expect(queueRows(page)).toHaveCount(2);
  await page.reload();
  await expect(queueRows(page)).toHaveCount(2);
  await page.keyboard.press("[");
  await expect(queueRows(page)).toHaveCount(50);
  await expect(button(page, "Previous page")).toBeDisabled();
});
