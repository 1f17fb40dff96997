import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** What a customer was charged twice, by who may approve its refund. */
const AMOUNTS = { routine: "49.00", needsLead: "150.00", needsTwo: "400.00" };
const CUSTOMERS_OF_A_KIND = 300;

export type Kind = keyof typeof AMOUNTS;
export type Customer = ReturnType<typeof customerOf>;

function customerOf(kind: Kind, index: number) {
  const number = 1000 * (Object.keys(AMOUNTS).indexOf(kind) + 1) + index;
  return {
    id: `C-${number}`,
    name: `Robin Tester${number}`,
    email: `robin${number}@customer.example`,
    amount: AMOUNTS[kind],
    charges: { old: `ch_${number}a`, first: `ch_${number}b`, second: `ch_${number}c` },
  };
}

export const customersOf = (kind: Kind) =>
  Array.from({ length: CUSTOMERS_OF_A_KIND }, (_, index) => customerOf(kind, index));

export function writeCompany(folder: string) {
  const customers = ["id,name,email,company,plan,status"];
  const billing = ["id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id"];
  for (const kind of Object.keys(AMOUNTS) as Kind[]) {
    for (const { id, name, email, amount, charges } of customersOf(kind)) {
      customers.push(`${id},${name},${email},,basic,active`);
      billing.push(
        `${charges.old},${id},charge,completed,20.00,USD,Set-up fee,90 days ago,`,
        `${charges.first},${id},charge,completed,${amount},USD,Subscription,3 days ago,`,
        `${charges.second},${id},charge,completed,${amount},USD,Subscription,2 days ago,`,
      );
    }
  }
  cpSync(join(import.meta.dirname, "../company"), folder, { recursive: true });
  writeFileSync(join(folder, "customers.csv"), customers.join("\n"));
  writeFileSync(join(folder, "billing.csv"), billing.join("\n"));
}

/** A customer that no test has had. The tally is on disk, since the workers are separate processes. */
export function claimCustomer(tally: string, kind: Kind) {
  for (let index = readdirSync(tally).length; ; index++) {
    try {
      mkdirSync(join(tally, String(index)));
      return customerOf(kind, index);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
  }
}
