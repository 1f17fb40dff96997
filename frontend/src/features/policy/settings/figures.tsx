import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Fold } from "@/components/ui/fold";
import { humanise } from "@/lib/format";

import { Add, AnyOf, Entry, Figure, Grid, Lines, OneOf, Text, Tick, useSetting } from "./controls";

const LINE_KINDS = {
  plan: "Plans",
  addon: "Add-ons",
  usage: "Usage",
  proration: "Prorations",
  other: "Other lines",
};

const useCurrency = () => String(useSetting(["currency"]).value);

function Refunds() {
  return (
    <Card title="Refunds">
      <Grid>
        <Figure at={["refunds", "window_days"]} label="Window, in days" />
        <Figure
          at={["refunds", "yearly_window_days"]}
          label="Window for a year's charge, in days"
          hint="If empty, the same."
        />
        <Figure at={["refunds", "duplicate_within_days"]} label="A repeat is a duplicate within, in days" />
        <Figure at={["refunds", "max_amount"]} label={`A lead decides above, in ${useCurrency()}`} />
        <AnyOf at={["refunds", "not_refundable"]} label="Only a lead returns" options={LINE_KINDS} />
      </Grid>
    </Card>
  );
}

function Approval() {
  const currency = useCurrency();
  return (
    <Card title="Approval">
      <Grid>
        <Figure at={["approval", "agent_limit"]} label={`An agent approves up to, in ${currency}`} />
        <Figure
          at={["approval", "second_approver_above"]}
          label={`Two people approve above, in ${currency}`}
          hint="If empty, one is always enough."
        />
        <Figure
          at={["approval", "daily_limit"]}
          label={`Money in a day, at most, in ${currency}`}
          hint="If empty, there is no limit."
        />
        <Figure at={["approval", "expire_hours"]} label="A proposal expires after, in hours" />
        <Figure at={["approval", "undo_seconds"]} label="Time to undo, in seconds" />
        {useSetting(["rates"]).names.map((code) => (
          <Figure key={code} at={["rates", code]} label={`One ${code} counts as, in ${currency}`} />
        ))}
      </Grid>
      <Add
        at={["rates"]}
        label="Rate for another currency"
        hint="Its code, such as EUR. Only limits use it."
        make={(code) => [code.toUpperCase(), ""]}
      />
    </Card>
  );
}

function Credits() {
  const outage = useSetting(["credits", "outage"]);
  const steps = outage.value as unknown[];
  const plans = Object.fromEntries(useSetting(["plans"]).names.map((name) => [name, humanise(name)]));
  return (
    <Card title="Credits">
      <Grid>
        <Figure at={["credits", "goodwill_max"]} label={`Goodwill, at most, in ${useCurrency()}`} />
        <Figure at={["credits", "claim_within_days"]} label="An outage is claimed within, in days" />
      </Grid>
      {steps.map((_, index) => {
        const at = ["credits", "outage", index];
        return (
          <Entry key={index} at={at} label={`Outage step ${index + 1}`}>
            <Grid>
              <Figure at={[...at, "from_hours"]} label="From, in hours" />
              <Figure at={[...at, "percent"]} label="Credit, in percent of a month" />
              <AnyOf at={[...at, "plans"]} label="Only on these plans" options={plans} noneIsAll />
            </Grid>
          </Entry>
        );
      })}
      <Button onClick={() => outage.set([...steps, {}])}>Add an outage step</Button>
    </Card>
  );
}

function Subscriptions() {
  return (
    <Card title="Subscriptions">
      <Grid>
        <Figure
          at={["subscriptions", "max_trial_extension_days"]}
          label="A trial is extended by at most, in days"
        />
        <OneOf
          at={["subscriptions", "downgrades"]}
          label="A downgrade takes effect"
          options={{ period_end: "At the end of the period", now: "At once" }}
        />
      </Grid>
      <Tick at={["subscriptions", "refund_unused_time"]} label="Refund unused time" />
    </Card>
  );
}

function Plan({ name }: { name: string }) {
  const at = ["plans", name];
  const plan = useSetting(at);
  const currencies = useSetting([...at, "prices"]).names;
  const isPerSeat = Boolean(useSetting([...at, "per_seat"]).value);
  const { value: minSeats } = useSetting([...at, "min_seats"]);
  const tables = [
    [useCurrency(), at] as const,
    ...currencies.map((code) => [code, [...at, "prices", code]] as const),
  ];
  return (
    <Entry at={at} label={humanise(name)}>
      <Grid>
        {tables.flatMap(([code, table]) => [
          <Figure key={code} at={[...table, "price"]} label={`A month, in ${code}`} />,
          <Figure key={`${code} year`} at={[...table, "yearly_price"]} label={`A year, in ${code}`} />,
        ])}
        {(isPerSeat || Number(minSeats) > 1) && <Figure at={[...at, "min_seats"]} label="Fewest seats" />}
      </Grid>
      <Fold summary="Names, seats and currencies" startsOpen={Boolean(plan.error)}>
        <Grid>
          <Text at={[...at, "title"]} label="Title" hint="As customers see it." />
          <Lines at={[...at, "aliases"]} label="Other names" hint="One on each line." />
        </Grid>
        <Tick at={[...at, "per_seat"]} label="Sold by the seat" />
        <Tick at={[...at, "addon"]} label="An add-on" />
        <Add
          at={[...at, "prices"]}
          label="Prices in another currency"
          make={(code) => [code.toUpperCase(), {}]}
        />
      </Fold>
    </Entry>
  );
}

function Plans() {
  return (
    <Card title="Plans" aside="List prices. They change nobody's subscription.">
      {useSetting(["plans"]).names.map((name) => (
        <Plan key={name} name={name} />
      ))}
      <Add
        at={["plans"]}
        label="New plan"
        hint="Its name in your billing data."
        make={(name) => [name, {}]}
      />
    </Card>
  );
}

const GUARD = {
  max_exposure: "Flag an exposure above",
  batch_after: "Trust from which batches are offered",
  covers_flag_after: "Trust from which one flag needs no lead",
  burst_tickets: "A burst is this many tickets",
  burst_minutes: "A burst is within, in minutes",
  repeat_payments: "A repeat is this many payments",
  repeat_hours: "A repeat is within, in hours",
  day_factor: "Flag a day above this many usual ones",
};

function Guard() {
  return (
    <Card title="Guard" aside="When a proposal is flagged for a lead">
      <Grid>
        {Object.entries(GUARD).map(([key, label]) => (
          <Figure key={key} at={["guard", key]} label={label} />
        ))}
      </Grid>
    </Card>
  );
}

export function FigureSettings() {
  return (
    <>
      <Refunds />
      <Approval />
      <Credits />
      <Subscriptions />
      <Plans />
      <Guard />
    </>
  );
}
