import type { Page } from "@playwright/test";

import type { Desk } from "./support/desk";
import { approveButton, button, card, expect, test } from "./support/test";

/** Opens a waiting refund, and lists every decision that the page sends. */
async function openRefund(page: Page, desk: Desk) {
  const scene = await desk.doubleCharge();
  const decisions: string[] = [];
  page.on("request", (request) => request.url().endsWith("/decision") && decisions.push(request.url()));
  await desk.signIn(page, "agent", scene.path);
  await expect(approveButton(page)).toBeEnabled();
  return { ...scene, decisions };
}

/** A does nothing just after other letters, so it is pressed until it takes. */
const pressA = (page: Page, key = "a") =>
  expect(async () => {
    await page.keyboard.press(key);
    await expect(approveButton(page)).toContainText("Enter to confirm", { timeout: 300 });
  }).toPass();

test("R on a waiting refund opens its reply, and a greeting approves nothing", async ({ page, desk }) => {
  const { customer, decisions } = await openRefund(page, desk);
  await page.keyboard.type("rDear Natasha, \n");

  await expect(page.getByRole("textbox", { name: "Reply" })).toHaveValue(/^Dear Natasha, \n/);
  await expect(card(page, "Proposal").getByRole("figure")).toContainText("Dear Natasha,");
  expect(decisions).toEqual([]);
  expect(await desk.refundsTo(customer.id)).toEqual([]);
});

test("only Enter straight after A approves", async ({ page, desk }) => {
  const { customer, decisions } = await openRefund(page, desk);
  const { keyboard } = page;
  const interruptions = [
    () => keyboard.press("Space"),
    () => keyboard.press("x"),
    () => keyboard.press("Escape"),
    () => keyboard.press("Control+Enter"),
    () => keyboard.press("Tab").then(() => keyboard.press("Shift+Tab")),
    () => page.getByRole("heading", { level: 1 }).click(),
    async () => {
      await keyboard.type("nRang them");
      await keyboard.press("Control+Enter");
      await expect(page.getByRole("dialog")).toBeHidden();
      await expect(approveButton(page)).toBeEnabled();
    },
  ];
  for (const interrupt of interruptions) {
    await pressA(page);
    await interrupt();
    await expect(approveButton(page)).not.toContainText("Enter to confirm");
    for (const key of ["Enter", "Space"]) await keyboard.press(key);
  }
  // A word that ends in A, typed with no field in focus.
  await keyboard.type("Hola\n");
  expect(decisions).toEqual([]);

  await pressA(page);
  await keyboard.press("Enter");
  await expect(card(page, "Outcome")).toContainText("Approved by Sam");
  expect(await desk.refundsTo(customer.id)).toEqual(["49.00"]);
});

test("the keys work with Caps Lock on", async ({ page, desk }) => {
  await openRefund(page, desk);
  await page.keyboard.press("N");
  await expect(page.getByRole("dialog", { name: "Add a note" })).toBeVisible();
  await button(page, "Close dialog").click();
  await pressA(page, "A");
  await page.keyboard.press("Enter");
  await expect(card(page, "Outcome")).toContainText("Approved by Sam");
});

test("J after choosing an assignee moves on, and reassigns nothing", async ({ page, desk }) => {
  const email = `jo.${desk.customer().id}@staff.example`;
  await desk.call("POST", "/people", { name: "Jo Lindqvist", email, role: "agent" });
  const { ticket, path } = await desk.doubleCharge();
  const person = await desk.signIn(page, "agent", path);
  await page.getByLabel("Assignee").focus();
  await page.getByLabel("Assignee").selectOption(person.name);
  await expect(page.getByLabel("Assignee")).toHaveValue(person.id);

  await page.keyboard.press("j");
  await expect(page).not.toHaveURL(path);
  expect((await desk.settled(ticket.id)).assignee?.id).toBe(person.id);
});
