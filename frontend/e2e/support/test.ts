import { test as base, expect, type Page } from "@playwright/test";

import { Desk } from "./desk";

export { expect };

export const test = base.extend<{ ownerToken: string | undefined; desk: Desk }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  baseURL: ({}, use) => use(process.env.E2E_URL),

  ownerToken: [process.env.E2E_TOKEN, { option: true }],

  desk: async ({ playwright, baseURL, ownerToken }, use) => {
    const api = await playwright.request.newContext({
      baseURL,
      timeout: 35_000,
      // The server drops a connection that is idle for five seconds, which could meet the next call.
      extraHTTPHeaders: { Authorization: `Bearer ${ownerToken}`, Connection: "close" },
    });
    await use(new Desk(api));
    await api.dispose();
  },

  // Any test fails on an exception or a breach of the content security policy.
  page: async ({ page }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      const isRefusedRequest = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !isRefusedRequest) faults.push(message.text());
    });
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const card = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const approveButton = (page: Page) => page.getByRole("button", { name: /^Approve / });
export const actionsIn = (page: Page, name: string) =>
  card(page, name).getByRole("list", { name: "Actions" }).locator("> li");
export const queueRows = (page: Page) => page.getByRole("list", { name: "Tickets" }).getByRole("listitem");
