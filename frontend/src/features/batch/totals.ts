import { formatMoney } from "@/lib/format";

interface Priced {
  amount: string | null;
  currency: string | null;
}

/** Adds in minor units. The server writes every amount of a currency with the same decimals. */
function sum(amounts: string[]) {
  const decimals = amounts[0]?.split(".")[1]?.length ?? 0;
  const minor = amounts.reduce((total, amount) => total + BigInt(amount.replace(".", "")), 0n);
  const digits = String(minor).padStart(decimals + 1, "0");
  return decimals ? `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}` : digits;
}

/** One total for each currency, since there are no exchange rates. */
export function totalsOf(items: Priced[]) {
  const amounts = new Map<string, string[]>();
  for (const { amount, currency } of items) {
    if (amount && currency) amounts.set(currency, [...(amounts.get(currency) ?? []), amount]);
  }
  return Array.from(amounts, ([currency, each]) => formatMoney(sum(each), currency));
}
