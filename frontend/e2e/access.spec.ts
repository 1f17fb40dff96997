import type { Page } from "@playwright/test";

import { PASSWORD } from "./support/desk";
import { approveButton, button, card, expect, test } from "./support/test";

async function enterPassword(page: Page, email: string | null, password: string) {
  await page.getByLabel("E-mail address").fill(email ?? "");
  await page.getByLabel("Password").fill(password);
  await button(page, "Sign in").click();
}

test("an admin invites a person, whose link works once", async ({ page, context, desk }) => {
  const email = `new.${desk.customer().id}@staff.example`.toLowerCase();
  await desk.signIn(page, "admin", "/people");
  await button(page, "Invite").click();
  await page.getByLabel("Name").fill("Noor Haddad");
  await page.getByLabel("E-mail address").fill(email);
  await button(page, "Create link").click();
  const link = await page.getByLabel("Sign-in link").inputValue();

  await context.clearCookies();
  await page.goto(link);
  await expect(page.getByRole("heading", { name: "Welcome, Noor Haddad" })).toBeVisible();
  await expect(page).toHaveURL("/sign-in");
  await page.getByLabel("New password").fill(PASSWORD);
  await button(page, "Set password and sign in").click();
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();

  await context.clearCookies();
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("link");
  await enterPassword(page, email, PASSWORD);
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();
});

test("a link to a ticket survives signing in, and a viewer can only read it", async ({
  page,
  desk,
  isMobile,
}) => {
  const { path } = await desk.doubleCharge();
  const viewer = await desk.signIn(page, "viewer", "/");
  if (isMobile) await button(page, "Menu").click();
  await button(page, "Sign out").click();
  await expect(page).toHaveURL("/sign-in");

  await page.goto(path);
  await enterPassword(page, viewer.email, PASSWORD);
  await expect(card(page, "Proposal")).toContainText("The viewer role cannot decide.");
  await expect(approveButton(page)).toBeDisabled();
  await expect(button(page, "Deny")).toBeHidden();
});

test("disabling a person sends their open tab to the sign-in page @desktop", async ({ page, desk }) => {
  const person = await desk.signIn(page, "agent", "/");
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();
  await desk.call("PATCH", `/people/${person.id}`, { disabled: true });
  await expect(page).toHaveURL("/sign-in");
});

test("too many wrong passwords start a countdown @desktop", async ({ page, desk }) => {
  const { person } = await desk.invite("agent");
  for (let attempt = 0; attempt < 5; attempt++) {
    await page.request.post("/auth/sign-in", { data: { email: person.email, password: "wrong" } });
  }
  await page.goto("/sign-in");
  await enterPassword(page, person.email, "wrong");

  const timer = page.getByRole("timer");
  await expect(timer).toHaveText(/Try again in \d+ s/);
  await expect(button(page, "Sign in")).toBeDisabled();
  await expect(timer).not.toHaveText(await timer.innerText());
});

test("a key works until an admin revokes it @desktop", async ({ page, desk, request }) => {
  await desk.signIn(page, "admin", "/people");
  await button(page, "New key").click();
  await page.getByLabel("Name").fill("Help desk");
  await button(page, "Create key").click();
  const token = await page.getByRole("textbox", { name: "Key" }).inputValue();
  const statusWithKey = async () =>
    (await request.get("/api/v1/session", { headers: { Authorization: `Bearer ${token}` } })).status();
  expect(await statusWithKey()).toBe(200);

  await button(page, "Close dialog").click();
  await button(page, "Revoke").click();
  await button(page, "Revoke key").click();
  await expect.poll(statusWithKey).toBe(401);
});
