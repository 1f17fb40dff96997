import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Facts } from "@/components/ui/facts";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/time";
import { useIsAtLeast } from "@/lib/api/session";
import type { ServiceStatus } from "@/lib/api/types";
import { formatMoney } from "@/lib/format";

import { useStatus, useSwitchExecution } from "./api";

function SwitchForm({ status: { stopped, held_actions } }: { status: ServiceStatus }) {
  const request = useSwitchExecution();
  return (
    <Form
      submitLabel={stopped ? "Start now" : "Stop now"}
      request={request}
      onSubmit={() => request.mutate(!stopped)}
    >
      <p>
        {stopped
          ? `Approved actions are carried out again, beginning with those that are held (${held_actions}).`
          : "No action is carried out, on any replica, until an admin starts execution again. Tickets are still taken and can be approved."}
      </p>
    </Form>
  );
}

function Switch({ status }: { status: ServiceStatus }) {
  const { stopped } = status;
  const label = stopped ? "Start execution" : "Stop execution";
  if (!useIsAtLeast(stopped ? "admin" : "lead")) {
    return (
      <p className="text-muted">
        {stopped ? "Only an admin can start execution." : "A lead or an admin can stop execution."}
      </p>
    );
  }
  return (
    // The key closes the dialog once the switch has moved, so that a "stop" never turns into a "start".
    <DialogButton key={label} label={label} title={`${label}?`} variant={stopped ? "primary" : "secondary"}>
      {() => <SwitchForm status={status} />}
    </DialogButton>
  );
}

function State({ status: { stopped, tampered } }: { status: ServiceStatus }) {
  if (stopped || tampered) return <Badge tone="bad">{stopped ? "Stopped" : "Paused"}</Badge>;
  return <Badge tone="good">Running</Badge>;
}

function describeLimit({ daily_limit: daily, tampered }: ServiceStatus) {
  if (daily) return `${daily.moved} of ${formatMoney(daily.limit, daily.currency)} used`;
  return tampered ? "Unknown" : "Not set";
}

export function ExecutionCard() {
  const query = useStatus();
  return (
    <Card title="Execution" aside={query.data && <State status={query.data} />}>
      <Loaded query={query}>
        {(status) => (
          <>
            {status.stopped_at && (
              <p>
                Stopped by {status.stopped_by} · <Time at={status.stopped_at} />
              </p>
            )}
            <Facts
              rows={[
                ["Approved actions held", status.held_actions],
                ["Daily limit", describeLimit(status)],
              ]}
            />
            {status.unreconciled ? (
              <Notice tone="bad">
                The database was restored. Execution can start once an operator has run{" "}
                <code>countersign execution reconcile</code>.
              </Notice>
            ) : (
              <Switch status={status} />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
