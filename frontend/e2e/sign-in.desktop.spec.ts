import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import type { Page } from "@playwright/test";

import { check } from "./support/accessibility";
import { writeCompany } from "./support/company";
import { PASSWORD } from "./support/desk";
import { startServiceWith } from "./support/service";
import { approveButton, button, card, expect, test as shared } from "./support/test";

type Service = Awaited<ReturnType<typeof startServiceWith>> & { issuer: string };

async function startProvider() {
  const child = spawn(process.execPath, [join(import.meta.dirname, "support/provider.js")]);
  for await (const line of createInterface(child.stdout)) {
    if (line.startsWith("{"))
      return { issuer: (JSON.parse(line) as { workplace: string }).workplace, stop: () => child.stdin.end() };
  }
  throw new Error("The provider stopped before it printed its address.");
}

/** The sign-in rules meet everyone, so these tests have their own service. Phones share it. */
const test = shared.extend<object, { service: Service }>({
  service: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const company = mkdtempSync(join(tmpdir(), "countersign-company-"));
      writeCompany(company);
      const { issuer, stop } = await startProvider();
      const settings = {
        COUNTERSIGN_OIDC_ISSUER: issuer,
        COUNTERSIGN_OIDC_CLIENT_ID: "desk",
        COUNTERSIGN_OIDC_CLIENT_SECRET: "a~client+secret",
        COUNTERSIGN_OIDC_GOOGLE_DOMAINS: "staff.example",
      };
      const service = await startServiceWith(settings, "--company", company);
      await use({ ...service, issuer });
      stop();
      await service.stop();
      rmSync(company, { recursive: true });
    },
    { scope: "worker", timeout: 120_000 },
  ],
  baseURL: ({ service }, use) => use(service.url),
  ownerToken: ({ service }, use) => use(service.token),
});

/** Clicks a link to the console on a page of another site, as in Slack or a helpdesk. */
async function followLink(page: Page, { issuer, url }: Service, path: string) {
  const chat = `${issuer}/chat`;
  await page.route(chat, (route) =>
    route.fulfill({ contentType: "text/html", body: `<a href="${url}${path}">Ticket</a>` }),
  );
  await page.goto(chat);
  await page.getByRole("link").click();
}

async function signInAtProvider(page: Page, { issuer }: Service, email: string | null, hd = "staff.example") {
  const subject = `${email}-${hd}`.replace(/\W/g, "-");
  await page.request.put(`${issuer}/accounts/${subject}`, { data: { email, email_verified: true, hd } });
  // Or the provider would first ask the last account to sign out.
  await page.context().clearCookies({ domain: "localhost" });
  await button(page, "Sign in with Google").click();
  await page.getByLabel("Account").fill(subject);
  await button(page, "Continue").click();
}

/** RFC 6238, as an authenticator app works it out. */
function codeFrom(key: string, stepsAhead = 0) {
  const letters = [...key.replaceAll(" ", "")].map((each) =>
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567".indexOf(each),
  );
  const secret = letters.reduce((bits, each) => (bits << 5n) | BigInt(each), 0n);
  const step = Math.floor(Date.now() / 30_000) + stepsAhead;
  const bytes = (value: bigint | number, length: number) =>
    Buffer.from(value.toString(16).padStart(2 * length, "0"), "hex");
  const digest = createHmac("sha1", bytes(secret, 20)).update(bytes(step, 8)).digest();
  return String((digest.readUInt32BE(digest.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, "0");
}

async function addCode(page: Page, screen: string) {
  await page.getByLabel("Current password").fill(PASSWORD);
  await button(page, "Continue").click();
  const key = await page.locator("form code").innerText();
  await check(page, screen);
  await page.getByLabel("Code", { exact: true }).fill(codeFrom(key));
  await button(page, "Add code").click();
  return key;
}

async function switchRule(page: Page, name: string) {
  await button(page, name).click();
  await page.getByRole("button", { name: /^Turn (on|off) now$/ }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a wrong domain, an uninvited person, a disabled person and a replayed code do not get in", async ({
  page,
  desk,
  service,
}) => {
  const [{ person }, { person: disabled }] = [await desk.invite("agent"), await desk.invite("agent")];
  await desk.call("PATCH", `/people/${disabled.id}`, { disabled: true });
  async function expectRefusal(words: string) {
    await expect(page.getByRole("alert")).toContainText(words);
    expect((await page.request.get("/api/v1/session")).status()).toBe(401);
  }

  await page.goto("/people");
  await signInAtProvider(page, service, person.email, "rival.example");
  await expectRefusal("not one of this company's");
  await check(page, "refused by the provider");
  await signInAtProvider(page, service, `${randomUUID()}@staff.example`);
  await expectRefusal("Nobody with that account has been invited");
  await signInAtProvider(page, service, disabled.email);
  await expectRefusal("disabled your account");

  const returned = page.waitForRequest(/\/sign-in\/callback\?code=/);
  await signInAtProvider(page, service, person.email);
  await expect(page).toHaveURL("/people");
  await button(page, "Sign out").click();
  await expect(page).toHaveURL("/sign-in");
  await page.goto((await returned).url());
  await expectRefusal("has been used");
  await expect(page).toHaveURL("/sign-in/callback");
});

test("a path that looks like another site's address stays on ours", async ({ page, desk, service }) => {
  const path = `/${service.issuer.replace("http:/", "")}/chat`;
  await followLink(page, service, path);
  await signInAtProvider(page, service, (await desk.invite("viewer")).person.email);
  await expect(button(page, "Sign out")).toBeVisible();
  expect(page.url()).toBe(service.url + path);
});

test("an admin starts from their link, and turns passwords off", async ({ page, desk, service, request }) => {
  await page.goto((await desk.invite("admin")).link);
  await expect(button(page, "Choose a password instead")).toBeVisible();
  await check(page, "invitation with a provider");
  await signInAtProvider(page, service, "another.name@staff.example");
  await page.getByRole("link", { name: "People and keys" }).click();
  await switchRule(page, "Turn off passwords");
  await check(page, "passwords off");
  expect((await request.post("/auth/sign-in", { data: { email: "a", password: "b" } })).status()).toBe(403);

  const signInPage = await page.context().newPage();
  await signInPage.goto("/sign-in");
  await expect(button(signInPage, "Sign in with Google")).toBeVisible();
  await expect(signInPage.getByLabel("Password")).toBeHidden();
  await signInPage.close();
  await switchRule(page, "Turn on passwords");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, isMobile: true, hasTouch: true });

  test("a link from another site opens its ticket through the provider, and at once the next time", async ({
    page,
    desk,
    service,
  }) => {
    const { path } = await desk.doubleCharge();
    await followLink(page, service, path);
    await expect(button(page, "Sign in with Google")).toBeVisible();
    await check(page, "sign-in with a provider");
    await signInAtProvider(page, service, (await desk.invite("agent")).person.email);
    await expect(approveButton(page)).toBeVisible();
    await expect(page).toHaveURL(path);

    await followLink(page, service, path);
    await expect(approveButton(page)).toBeVisible();
  });

  test("a required code stops an open page, and a link opens its ticket after password and code", async ({
    page,
    desk,
    service,
    browser,
  }) => {
    const { path } = await desk.doubleCharge();
    const agent = await desk.signIn(page, "agent", path);
    const admin = await browser.newPage({ isMobile: false, viewport: { width: 1440, height: 900 } });
    await desk.signIn(admin, "admin", "/people");
    await button(admin, "Your sign-in").click();
    await button(admin, "Add a code").click();
    await addCode(admin, "adding a code");
    await expect(admin.getByText("Your code is added")).toBeVisible();
    await button(admin, "Close dialog").click();
    await switchRule(admin, "Turn on required codes");

    await expect(page.getByRole("heading", { name: "Add a code to continue" })).toBeVisible();
    const key = await addCode(page, "a required code");
    await expect(approveButton(page)).toBeVisible();

    await page.context().clearCookies();
    await followLink(page, service, path);
    await page.getByLabel("E-mail address").fill(agent.email ?? "");
    await page.getByLabel("Password").fill(PASSWORD);
    await button(page, "Sign in").click();
    await page.getByLabel("Code").fill(codeFrom(key, 1));
    await button(page, "Sign in").click();
    await expect(approveButton(page)).toBeVisible();
    await expect(page).toHaveURL(path);

    const row = card(admin, "People").getByRole("listitem").filter({ hasText: agent.name });
    await row.getByRole("button", { name: "Reset code" }).click();
    await admin.getByRole("dialog").getByRole("button", { name: "Reset code" }).click();
    await expect(page).toHaveURL("/sign-in");
    await switchRule(admin, "Turn off required codes");
    await admin.close();
  });
});
