import { appendFileSync } from "node:fs";
import { join } from "node:path";

import type { Schemas } from "../src/lib/api/types";
import { writeCompany } from "./support/company";
import { COMPLAINT } from "./support/desk";
import { testOn } from "./support/own-service";
import { button, card, expect } from "./support/test";

const LONG_LEDGER = [
  "fee,heavy,charge,completed,9.00,USD,Set-up fee,400 days ago,",
  "first,heavy,charge,completed,49.00,USD,Subscription,301 days ago,",
  "again,heavy,charge,completed,49.00,USD,Subscription,300 days ago,",
  ...Array.from(
    { length: 1100 },
    (_, n) => `pack${n},heavy,charge,completed,1.00,USD,Pack ${n},${n + 1} hours ago,`,
  ),
];

/** These tests have customers of their own, and one ends the local ledger. */
const test = testOn((company) => {
  writeCompany(company);
  const append = (file: string, rows: string[]) =>
    appendFileSync(join(company, file), `\n${rows.join("\n")}`);
  append("customers.csv", ["heavy,Hana Heavy,hana@heavy.example,,basic,active"]);
  append("customers.csv", ["euros,Elke Euler,elke@euler.example,,basic,active"]);
  append("billing.csv", [...LONG_LEDGER, "e1,euros,charge,completed,45.00,EUR,Subscription,5 days ago,"]);
});

test("a long ledger is paged, and the charge in question is in view however old", async ({ page, desk }) => {
  const ticket = await desk.submit({ text: COMPLAINT, requester: { customer_id: "heavy", verified: true } });
  await desk.signIn(page, "lead", `/tickets/${ticket.id}`);
  const ledger = card(page, "Ledger");
  await expect(ledger.getByRole("row").filter({ hasText: "In question" })).toContainText("Charge again");
  await expect(ledger.getByRole("row").filter({ hasText: "Its twin" })).toContainText("Charge first");

  await page.keyboard.press("p");
  await page.getByLabel("Id of an older charge").fill("fee");
  await page.keyboard.press("Tab");
  await expect(page.getByRole("option", { name: /^Refund fee: / })).toBeAttached();
  await page.keyboard.press("Escape");

  await button(page, "Show 202 entries").click();
  await page.getByRole("link", { name: "All 1,103 entries" }).click();
  await expect(ledger.locator("tbody tr")).toHaveCount(1000);
  await page.getByText("Show older entries").click();
  await expect(ledger.locator("tbody tr")).toHaveCount(1103);
});

test("an account that is charged in euros is not shown the list price in dollars", async ({ page, desk }) => {
  await desk.signIn(page, "agent", "/customers/euros");
  await expect(card(page, "Account")).toContainText(/Each month\s*Unknown/);
});

test("a trial's refund is marked once an executor is named", async ({ page, desk, service }) => {
  const { customer, ticket } = await desk.doubleCharge();
  await desk.approve(ticket);
  await desk.call("GET", `/tickets/${ticket.id}?wait=30`);

  appendFileSync(service.policyFile, '\n[executors]\nrefund = "manual"\n');
  const change = () => desk.call<Schemas["PolicyChange"] | null>("GET", "/policy/change");
  await expect.poll(change, { timeout: 20_000 }).not.toBeNull();
  await desk.call("POST", "/policy/decision", { digest: (await change())?.digest, decision: "accept" });
  await desk.signIn(page, "agent", `/customers/${customer.id}`);
  await expect(card(page, "Ledger")).toContainText("Trial: paid nobody");
});
