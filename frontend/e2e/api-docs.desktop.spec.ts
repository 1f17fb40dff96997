import { expect, test } from "./support/test";

test("the API docs work under the content security policy", async ({ page }) => {
  await page.goto("/docs");
  await page.getByText("/healthz", { exact: true }).click();
  await page.getByRole("button", { name: "Try it out" }).click();
  await page.getByRole("button", { name: "Execute" }).click();
  await expect(page.getByText('"ok"')).toBeVisible();
});
