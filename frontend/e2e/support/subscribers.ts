import { appendFileSync, cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const POLICY = `
[plans.crew]
title = "Crew"
price = "12.00"
yearly_price = "120.00"
per_seat = true
min_seats = 2

[plans.archive]
title = "Long archive"
price = "20.00"
addon = true

[actions.move_data]
title = "Move the data"
description = "Moves a workspace to another region."
fields = { notify = "email", region = ["Europe", "Canada"] }
done = "We have moved your data to {region}."
`;

const HEADERS = {
  customers: "id,name,email,company,plan,status",
  contacts: "customer_id,name,email,role",
  subscriptions:
    "id,customer_id,plan,status,interval,period_start,period_end,quantity,trial_end,cancel_at,parent_id",
  invoices: "id,customer_id,status,issued_at,total,number,subscription_id,url,failure_reason,next_attempt_at",
  invoice_lines: "id,invoice_id,kind,description,amount,quantity",
  billing: "id,customer_id,kind,status,amount,currency,description,occurred_at,refunds_id,invoice_id",
  facts: "customer_id,label,value,audience",
};

type Rows = Partial<Record<keyof typeof HEADERS, string[]>>;

/** Five seats and an add-on, halfway through a month that was paid with 10% of tax. */
const paying = (id: string, cancelAt = ""): Rows => ({
  subscriptions: [
    `sub_${id},${id},crew,active,month,15 days ago,in 15 days,5,,${cancelAt},`,
    `add_${id},${id},archive,active,month,15 days ago,in 15 days,1,,${cancelAt},sub_${id}`,
  ],
  invoices: [`in_${id},${id},paid,15 days ago,88.00,TB-${id},sub_${id},https://pay.example/${id},,`],
  invoice_lines: [
    `seats_${id},in_${id},plan,Crew seats,60.00,5`,
    `archive_${id},in_${id},addon,Long archive,20.00,1`,
    `tax_${id},in_${id},tax,Sales tax,8.00,`,
  ],
  billing: [`ch_${id},${id},charge,completed,88.00,USD,Crew renewal,15 days ago,,in_${id}`],
  facts: [`${id},Storage used,41 of 50 GB,public`, `${id},Churn risk,High,internal`],
});

const ACCOUNTS = {
  forgot: paying("forgot"),
  dropped: paying("dropped"),
  growing: paying("growing"),
  shrinking: paying("shrinking"),
  moving: paying("moving"),
  leaving: paying("leaving", "in 15 days"),
  trying: { subscriptions: ["sub_trying,trying,crew,trialing,month,10 days ago,in 4 days,3,in 4 days,,"] },
  behind: {
    subscriptions: ["sub_behind,behind,crew,past_due,month,2 days ago,in 28 days,2,,,"],
    invoices: ["in_behind,behind,open,2 days ago,24.00,TB-77,sub_behind,,The card has expired,in 3 days"],
    invoice_lines: ["seats_behind,in_behind,plan,Crew seats,24.00,2"],
  },
} satisfies Record<string, Rows>;

export type Subscriber = keyof typeof ACCOUNTS;

/** The browser tests' company, selling seats. Each account is for one test. */
export function writeSubscribers(folder: string) {
  cpSync(join(import.meta.dirname, "../company"), folder, { recursive: true });
  appendFileSync(join(folder, "policy.toml"), POLICY);
  const accounts = Object.entries(ACCOUNTS).map(([id, rows]): Rows => ({
    customers: [`${id},Noor Haddad,noor@${id}.example,Haddad Surveys,crew,active`],
    contacts: [`${id},Ivo Marsh,ivo@${id}.example,member`],
    ...rows,
  }));
  for (const [file, header] of Object.entries(HEADERS)) {
    const rows = accounts.flatMap((account) => account[file as keyof Rows] ?? []);
    writeFileSync(join(folder, `${file}.csv`), [header, ...rows].join("\n"));
  }
}
