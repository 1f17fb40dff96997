import { readFileSync } from "node:fs";
import { join } from "node:path";

import { expect, type Page } from "@playwright/test";
import type * as Axe from "axe-core";

import { approveButton } from "./test";

declare const axe: typeof Axe;

const AXE_SOURCE = readFileSync(new URL(import.meta.resolve("axe-core/axe.min.js")), "utf8");

// The themes differ only in colour.
const THEMES = { light: {}, dark: { runOnly: ["color-contrast", "link-in-text-block"] } };

async function keepAPicture(page: Page, folder: string, screen: string) {
  await page.evaluate(() => (document.documentElement.dataset.theme = "light"));
  const path = join(folder, `${page.viewportSize()?.width}-${screen.replace(/\W+/g, "-")}.png`);
  const fullPage = (await page.getByRole("dialog").count()) === 0;
  if (fullPage) await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path, fullPage, animations: "disabled" });
}

/** Checks the page as it stands: it must fit the screen, and axe must find nothing serious in light or dark. */
export async function check(page: Page, screen: string) {
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  if (process.env.E2E_SCREENSHOTS) await keepAPicture(page, process.env.E2E_SCREENSHOTS, screen);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth), `width of ${screen}`)
    .toBe(page.viewportSize()?.width);

  // Once for a document, since loading axe costs as much as running it.
  if (await page.evaluate(() => typeof axe === "undefined")) await page.evaluate(AXE_SOURCE);

  for (const [theme, rules] of Object.entries(THEMES)) {
    await page.evaluate((name) => (document.documentElement.dataset.theme = name), theme);
    const violations = await page.evaluate(
      async (options) => (await axe.run({ ...options, resultTypes: ["violations"] })).violations,
      rules,
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        `${screen}, ${theme}`,
      )
      .toEqual([]);
  }
}

/** Approve fades in once it is armed, and its contrast is too low on the way. */
export async function checkOnceArmed(page: Page, screen: string) {
  await expect(approveButton(page)).toHaveCSS("opacity", "1");
  await check(page, screen);
}
