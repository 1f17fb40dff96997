import type { Page, Route } from "@playwright/test";

import type { Person, Schemas } from "../src/lib/api/types";
import { check } from "./support/accessibility";
import { PASSWORD } from "./support/desk";
import { approveButton, button, card, expect, test } from "./support/test";

const rowOf = (page: Page, { email }: Person) => page.getByRole("listitem").filter({ hasText: email ?? "" });

test("changing a role does not enable a person whom another admin has just disabled", async ({
  page,
  desk,
}) => {
  const { person } = await desk.invite("agent");
  const admin = await desk.signIn(page, "admin", "/people");
  await rowOf(page, person).getByRole("button", { name: "Edit" }).click();
  await desk.call("PATCH", `/people/${person.id}`, { disabled: true });
  await expect(page.getByRole("dialog")).toContainText("is now agent, and disabled");
  await page.getByLabel("Role").selectOption("lead");
  await check(page, "edit person");
  await button(page, "Save").click();
  await expect(rowOf(page, person)).toContainText(/Lead\s+Disabled/);

  await rowOf(page, person).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Disabled").uncheck();
  await button(page, "Save").click();
  await expect(rowOf(page, person)).toContainText("Invited");
  await page.goto("/audit?event=person.changed");
  const entries = page.getByRole("listitem").filter({ hasText: person.name });
  await expect(entries.locator("summary")).toHaveText([
    `Person enabled ${person.name}`,
    `Person changed ${person.name} · from agent to lead`,
    `Person disabled ${person.name}`,
  ]);
  await expect(entries.first()).toContainText(admin.name);
});

test("an admin corrects their own name @desktop", async ({ page, desk }) => {
  const admin = await desk.signIn(page, "admin", "/people");
  await rowOf(page, admin).getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Name").fill("Oyelaran Bisi");
  await button(page, "Save").click();
  await expect(rowOf(page, admin)).toContainText("Oyelaran Bisi");
  await expect(page.getByRole("banner")).toContainText("Oyelaran Bisi · Admin");
});

test("a new role reaches a page that is open @desktop", async ({ page, desk }) => {
  const { path } = await desk.doubleCharge({ kind: "needsLead" });
  const person = await desk.signIn(page, "agent", path);
  await expect(approveButton(page)).toBeDisabled();
  await desk.call("PATCH", `/people/${person.id}`, { role: "lead" });
  await expect(approveButton(page)).toBeEnabled();
  await expect(page.getByRole("banner")).toContainText(`${person.name} · Lead`);
  await desk.call("PATCH", `/people/${person.id}`, { role: "viewer" });
  await expect(button(page, "New ticket")).toBeHidden();
});

test("a person changes their password, which ends their other sessions", async ({
  page,
  desk,
  request,
  isMobile,
}) => {
  const { email } = await desk.signIn(page, "viewer", "/");
  const signInElsewhere = (password: string) => request.post("/auth/sign-in", { data: { email, password } });
  await expect(await signInElsewhere(PASSWORD)).toBeOK();

  if (isMobile) await button(page, "Menu").click();
  await button(page, "Your sign-in").click();
  await button(page, "Change password").click();
  await page.getByLabel("Current password").fill("something else");
  await page.getByLabel("New password").fill("quite another password");
  await button(page, "Save password").click();
  await expect(page.getByRole("alert")).toContainText("The current password is wrong.");
  await check(page, "change password");
  await page.getByLabel("Current password").fill(PASSWORD);
  await button(page, "Save password").click();
  await expect(page.getByText("Your password is changed")).toBeVisible();

  expect((await request.get("/api/v1/session")).status()).toBe(401);
  await expect(await page.request.get("/api/v1/session")).toBeOK();
  await expect(await signInElsewhere("quite another password")).toBeOK();
});

test("a used link says so in a browser that is signed in", async ({ page, desk, request }) => {
  const { link } = await desk.invite("admin");
  await request.post("/auth/link", { data: { token: new URL(link).hash.slice(1), password: PASSWORD } });
  const person = await desk.signIn(page, "agent", "/");
  await page.goto(link);
  await expect(page.getByRole("alert")).toContainText("This link has been used or has expired.");
  await check(page, "used link");
  await page.getByRole("link", { name: `Continue as ${person.name}` }).click();
  await expect(page.getByRole("heading", { name: "Queue" })).toBeVisible();
});

test("of two keys with one name, the right one is revoked", async ({ page, desk, request }) => {
  const name = `Shop ${desk.customer().id}`;
  const issue = () => desk.call<Schemas["IssuedKey"] & { token: string }>("POST", "/keys", { name });
  const [kept, leaked] = [await issue(), await issue()];
  await desk.signIn(page, "admin", "/people");
  const row = card(page, "API keys")
    .getByRole("listitem")
    .filter({ hasText: `Ends in ${leaked.token.slice(-4)}` });
  await row.getByRole("button", { name: "Revoke" }).click();
  await expect(page.getByRole("dialog")).toContainText(leaked.key.id);
  await button(page, "Revoke key").click();
  await expect(row).toContainText("Revoked");
  await check(page, "keys");
  const statusWith = async ({ token }: typeof kept) =>
    (await request.get("/api/v1/session", { headers: { Authorization: `Bearer ${token}` } })).status();
  expect([await statusWith(kept), await statusWith(leaked)]).toEqual([200, 401]);
});

test("a key or an invitation whose answer is lost is made once @desktop", async ({ page, desk }) => {
  const name = `Lost ${desk.customer().id}`;
  await desk.signIn(page, "admin", "/people");

  async function submitTwice(path: string, label: string) {
    const loseTheAnswer = async (route: Route) => {
      if (route.request().method() !== "POST") return route.fallback();
      await route.fetch();
      await route.abort();
    };
    await page.route(`**/api/v1${path}`, loseTheAnswer);
    await page.getByLabel("Name").fill(name);
    await button(page, label).click();
    await expect(page.getByRole("alert")).toBeVisible();
    await page.unroute(`**/api/v1${path}`);
    await button(page, label).click();
    await expect(page.getByRole("alert")).toContainText("at the first try");
    await check(page, `repeat of ${label}`);
    await button(page, "Close dialog").click();
    const made = await desk.call<{ name: string }[]>("GET", path);
    expect(made.filter((each) => each.name === name)).toHaveLength(1);
  }

  await button(page, "New key").click();
  await submitTwice("/keys", "Create key");
  await button(page, "Invite").click();
  await page.getByLabel("E-mail address").fill(`${name.replace(" ", ".")}@staff.example`);
  await submitTwice("/people", "Create link");
});
