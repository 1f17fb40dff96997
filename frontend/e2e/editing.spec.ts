import { readFileSync, writeFileSync } from "node:fs";

import type { Page } from "@playwright/test";

import type { Schemas } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { test } from "./support/own-service";
import { button, card, expect } from "./support/test";

const follow = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

async function accept(page: Page) {
  await button(page, "Accept").click();
  await button(page, "Accept change").click();
  await expect(page.getByText(/^Accepted by/)).toBeVisible();
}

async function undo(page: Page) {
  await page.getByRole("link", { name: /^version \d+$/ }).click();
  await button(page, "Undo this change").click();
  await accept(page);
}

test("a lead edits an article, is warned of a figure, accepts it and goes back", async ({ page, desk }) => {
  await desk.signIn(page, "lead", "/policy?doc=docs/refunds.md");
  await follow(page, "Edit");
  const text = page.getByLabel("Text");
  await text.fill((await text.inputValue()).replace("within 30 days", "within 90 days"));
  await page.getByLabel("Link").fill("help/refunds");
  await expect(page.getByLabel("Link")).toHaveAccessibleDescription(/starting with https/);
  await page.getByLabel("Link").fill("https://help.example/refunds");
  await expect(page.getByText("says 90 days, but the policy has")).toBeVisible();
  await check(page, "article editor");

  await button(page, "Review the change").click();
  await expect(page.getByRole("figure")).toContainText("+You can ask for a refund");
  await button(page, "Edit again").click();
  await expect(page.getByLabel("Link")).toHaveValue("https://help.example/refunds");
  await page.getByLabel("Link").clear();
  await button(page, "Review the change").click();
  await accept(page);
  await undo(page);
  await follow(page, "Back to the policy");
  await follow(page, "History");
  await expect(card(page, "Versions").getByRole("listitem").first()).toContainText("Undo the change of");
  await check(page, "history");
  await page.goto("/policy?doc=docs/refunds.md");
  await expect(card(page, "Refunds")).toContainText("within 30 days of the charge");
});

test("a figure waits for an admin, and an edit to it on disk is a conflict @desktop", async ({
  page,
  desk,
  service,
}) => {
  const { ticket } = await desk.doubleCharge();
  await desk.signIn(page, "lead", "/policy/figures");
  const limit = page.getByLabel("A lead decides above");
  await limit.fill("$20");
  await expect(limit).toHaveAccessibleDescription(/plain number/);
  await check(page, "figures editor");
  await limit.fill("20.00");
  await button(page, "Review the change").click();
  await expect(page.getByRole("list", { name: "Tickets that differ" })).toContainText(`#${ticket.number}`);
  await expect(button(page, "Accept")).toBeDisabled();
  await check(page, "pending edit");

  const path = new URL(page.url()).pathname;
  await desk.signIn(page, "admin", path);
  await accept(page);

  const original = readFileSync(service.policyFile, "utf8");
  writeFileSync(service.policyFile, original.replace('max_amount = "1000.00"', 'max_amount = "900.00"'));
  await page.goto("/guard");
  await expect(page.getByRole("list", { name: "Conflicts" })).toContainText('"20.00" in the console');
  await button(page, "Accept").click();
  await check(page, "conflict");
  await page.getByLabel("Where both changed").selectOption("console");
  await button(page, "Accept change").click();
  await expect(card(page, "Policy change")).toContainText("No change");

  await page.goto(path);
  await undo(page);
  await follow(page, "Back to the policy");
  await expect(card(page, "Refunds")).toContainText("1000.00 USD");
  writeFileSync(service.policyFile, original);
});

test("the voice and a new action are written from their forms @desktop", async ({ page, desk }) => {
  await desk.signIn(page, "lead", "/policy/voice");
  await page.getByLabel("Greeting").fill("Hello {name},");
  await expect(page.getByLabel("Greeting")).toHaveAccessibleDescription(/nothing fills \{name\}/i);

  await page.goto("/policy/actions");
  await page.getByLabel("New action", { exact: true }).fill("Resend an invitation");
  await page.keyboard.press("Enter");
  await page.getByLabel("A detail that it needs", { exact: true }).fill("email");
  await page.keyboard.press("Enter");
  await check(page, "own actions editor");
  await button(page, "Review the change").click();
  await expect(page.getByRole("figure")).toContainText("+[actions.resend_an_invitation]");
  await expect(page.getByRole("figure")).toContainText('+fields = {email = "email"}');
  await button(page, "Withdraw").click();
  await button(page, "Withdraw change").click();
  await expect(page.getByText(/^Withdrawn by/)).toBeVisible();
});

test("a draft is kept when someone else changes the article first @desktop", async ({ page, desk }) => {
  const articlePath = "/policy/article?source=docs/refunds.md";
  await desk.signIn(page, "lead", articlePath);
  await page.getByLabel("Title").fill("Getting your money back");

  const { version, ...article } = await desk.call<Schemas["EditableArticle"]>("GET", articlePath);
  const theirs = { base_version: version, article: { ...article, url: "https://help.example/money" } };
  const { id, digest } = await desk.call<Schemas["PolicyEdit"]>("POST", "/policy/edits", theirs);
  await desk.call("POST", `/policy/edits/${id}/decision`, { digest, decision: "accept" });

  await expect(page.getByRole("alert")).toContainText("Someone has changed this since you began");
  await expect(button(page, "Review the change")).toBeDisabled();
  await button(page, "Put my draft in its place").click();
  await expect(page.getByLabel("Title")).toHaveValue("Getting your money back");
  await expect(button(page, "Review the change")).toBeEnabled();
});
