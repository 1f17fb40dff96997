import type { Customer, Schemas } from "@/lib/api/types";
import { cx } from "@/lib/cx";
import { formatDate, formatMoney, planTitle, plural } from "@/lib/format";
import type { Label } from "@/lib/progress";

import { Badge } from "../ui/badge";
import { Card } from "../ui/card";
import { useExcerpt } from "./use-excerpt";

type Subscription = Schemas["SubscriptionView"];

const STATUSES: Record<Subscription["status"], Label | null> = {
  active: null,
  trialing: ["Trial", "accent"],
  past_due: ["Past due", "bad"],
  paused: ["Paused", "warn"],
  cancelled: ["Cancelled", "neutral"],
};

const hasEnded = ({ status }: Subscription) => status === "cancelled";

const nameOf = (customer: Customer, { plan, quantity }: Schemas["ScheduledChange"]) =>
  planTitle(customer, plan) + (quantity === 1 ? "" : `, ${plural(quantity, "seat")}`);

function priceOf({ unit_amount, currency, quantity, interval, discount_percent }: Subscription) {
  if (unit_amount === null) return `Price unknown, by the ${interval}`;
  const each = quantity === 1 ? "" : `${quantity.toLocaleString()} × `;
  const discount = Number(discount_percent) > 0 ? `, less ${discount_percent}%` : "";
  return `${each}${formatMoney(unit_amount, currency)} a ${interval}${discount}`;
}

interface Props {
  customer: Customer;
  inQuestion?: (string | null)[];
}

function Item({ customer, inQuestion, subscription }: Props & { subscription: Subscription }) {
  const { id, parent_id, cancel_at, trial_end, period_end, scheduled } = subscription;
  const status = STATUSES[subscription.status];
  return (
    <div className={cx(parent_id && "border-l-2 pl-3")}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-3">
        <p className="flex min-w-0 flex-wrap items-baseline gap-x-2">
          <bdi className="min-w-0 font-medium">{nameOf(customer, subscription)}</bdi>
          {parent_id && <Badge>Add-on</Badge>}
          {status && <Badge tone={status[1]}>{status[0]}</Badge>}
          <span className="min-w-0 text-xs text-muted">{id}</span>
          {inQuestion?.includes(id) && <span className="text-xs font-semibold text-accent">In question</span>}
        </p>
        <p className="tabular-nums">{priceOf(subscription)}</p>
      </div>
      {subscription.status === "trialing" && <p>The trial ends {formatDate(trial_end ?? period_end)}.</p>}
      {scheduled && (
        <p className="font-medium text-warn">
          Becomes {nameOf(customer, scheduled)}, {scheduled.interval}ly, on {formatDate(period_end)}.
        </p>
      )}
      {cancel_at && (
        <p className={hasEnded(subscription) ? "text-muted" : "font-medium text-warn"}>
          {hasEnded(subscription) ? "Ended" : "Ends"} {formatDate(cancel_at)}.
        </p>
      )}
    </div>
  );
}

function Renewal({ renewal, isFirst }: { renewal: Schemas["RenewalView"]; isFirst: boolean }) {
  const { at, amount, currency, why_unknown } = renewal;
  return (
    <p className="flex flex-wrap justify-between gap-x-3 text-muted">
      <span>
        {isFirst ? "First payment" : "Renews"} <span className="font-medium text-ink">{formatDate(at)}</span>
      </span>{" "}
      {amount === null ? (
        <span>Amount unknown. {why_unknown}</span>
      ) : (
        <span>
          <span className="font-medium text-ink tabular-nums">{formatMoney(amount, currency)}</span> before
          tax
        </span>
      )}
    </p>
  );
}

/** Each plan with its add-ons, and when it renews or ends. */
export function SubscriptionsCard({ customer, inQuestion = [] }: Props) {
  const { subscriptions, subscription_count, renewals } = customer;
  const noneRuns = subscriptions.every(hasEnded);
  const { shown, toggle } = useExcerpt(
    subscriptions,
    "with those that ended",
    (each, index) => !hasEnded(each) || inQuestion.includes(each.id) || (noneRuns && index < 3),
  );
  if (subscriptions.length === 0) return null;
  const plans = shown.filter(({ parent_id }) => !shown.some(({ id }) => id === parent_id));
  return (
    <Card title="Subscriptions" flush aside={toggle}>
      <ul>
        {plans.map((plan) => {
          const items = [plan, ...shown.filter(({ parent_id }) => parent_id === plan.id)];
          const isMarked = items.some(({ id }) => inQuestion.includes(id));
          return (
            <li
              key={plan.id}
              className={cx("space-y-1.5 border-t px-4 py-2.5", isMarked && "bg-accent-soft")}
            >
              {items.map((item) => (
                <Item key={item.id} customer={customer} inQuestion={inQuestion} subscription={item} />
              ))}
              {renewals
                .filter(({ subscription_id }) => subscription_id === plan.id)
                .map((renewal, index) => (
                  <Renewal key={index} renewal={renewal} isFirst={plan.status === "trialing"} />
                ))}
            </li>
          );
        })}
      </ul>
      {subscription_count > subscriptions.length && (
        <p className="border-t px-4 py-3 text-muted">
          There are {subscription_count.toLocaleString()} in all.
        </p>
      )}
    </Card>
  );
}
