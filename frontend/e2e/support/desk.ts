import { randomUUID } from "node:crypto";

import { type APIRequestContext, expect, type Page } from "@playwright/test";

import type { Person, Schemas, Ticket } from "../../src/lib/api/types";
import { claimCustomer, type Kind } from "./company";

export const PASSWORD = "a long enough password";
export const COMPLAINT = "I was charged twice for my subscription. Please refund the duplicate charge.";

/** The owner's side of a test: it sets the scene through the API, and checks what really happened. */
export class Desk {
  constructor(private readonly api: APIRequestContext) {}

  async call<T>(method: string, path: string, data?: object) {
    const response = await this.api.fetch(`/api/v1${path}`, { method, data });
    await expect(response).toBeOK();
    return (await response.json()) as T;
  }

  customer(kind: Kind = "routine") {
    return claimCustomer(process.env.E2E_TALLY ?? "", kind);
  }

  /** The ticket, once nothing is under way on it. */
  settled(id: string) {
    return this.call<Ticket>("GET", `/tickets/${id}?wait=30`);
  }

  async submit(ticket: Schemas["NewTicket"]) {
    return this.settled((await this.call<Ticket>("POST", "/tickets", ticket)).id);
  }

  /** A new customer's complaint of a double charge, with its refund waiting for approval. */
  async doubleCharge({ kind, subject = "Charged twice" }: { kind?: Kind; subject?: string } = {}) {
    const customer = this.customer(kind);
    const ticket = await this.submit({
      subject,
      text: COMPLAINT,
      requester: { email: customer.email, verified: true },
    });
    expect(ticket).toMatchObject({ status: "awaiting_approval", proposal: { action: "refund" } });
    return { customer, ticket, path: `/tickets/${ticket.id}` };
  }

  async approve({ id, proposal }: Ticket) {
    await this.call("POST", `/tickets/${id}/decision`, { proposal_id: proposal?.id, decision: "approve" });
  }

  async refundsTo(customerId: string) {
    const { billing, reserved } = await this.call<Schemas["CustomerView"]>("GET", `/customers/${customerId}`);
    return [...reserved, ...billing].filter(({ kind }) => kind === "refund").map(({ amount }) => amount);
  }

  invite(role: Person["role"]) {
    const tag = randomUUID().slice(0, 8);
    return this.call<Schemas["Invitation"] & { link: string }>("POST", "/people", {
      name: `Sam ${tag}`,
      email: `${tag}@staff.example`,
      role,
    });
  }

  /** Signs the page in as a new person, and opens `path`. */
  async signIn(page: Page, role: Person["role"], path: string) {
    const { person, link } = await this.invite(role);
    const token = new URL(link).hash.slice(1);
    await expect(await page.request.post("/auth/link", { data: { token, password: PASSWORD } })).toBeOK();
    await page.goto(path);
    return person;
  }
}
