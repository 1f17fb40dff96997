import AxeBuilder from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Checks the page as it stands: it must fit the screen, and axe must find nothing serious in light or dark. */
export async function check(page: Page, screen: string) {
  await expect(page.getByRole("heading", { level: 1 })).toBeAttached();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  expect
    .soft(await page.evaluate(() => document.documentElement.scrollWidth), `width of ${screen}`)
    .toBe(page.viewportSize()?.width);

  for (const theme of ["light", "dark"]) {
    await page.evaluate((name) => (document.documentElement.dataset.theme = name), theme);
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
    // The themes differ only in colour.
    const { violations } = await (
      theme === "dark" ? axe.withRules(["color-contrast", "link-in-text-block"]) : axe
    ).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect
      .soft(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        `${screen}, ${theme}`,
      )
      .toEqual([]);
  }
}
