import { useQuery } from "@tanstack/react-query";

import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog-button";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { modesQuery } from "@/lib/api/modes";
import { useIsAtLeast } from "@/lib/api/session";

import { useChangeModes } from "./api";

const MODES = {
  review: {
    name: "Review mode",
    does: "Every reply waits for a person.",
    starting: "No reply goes to a customer until a person approves or sends it, not even a plain answer.",
    ending:
      "The agent sends its answers and questions without a person. Actions still need approval, and nothing that already waits is sent.",
  },
  shadow: {
    name: "Shadow mode",
    does: "The agent proposes, and nothing is sent or carried out.",
    starting:
      "Customers hear nothing from Countersign, so your team must answer them another way. Approved actions and queued mail are held.",
    ending:
      "New tickets are real again, and held actions and queued mail go on. Nothing is sent for the tickets that came meanwhile.",
  },
};

interface Props {
  mode: keyof typeof MODES;
  isOn: boolean;
}

function SwitchForm({ mode, isOn }: Props) {
  const change = useChangeModes();
  return (
    <Form
      submitLabel={isOn ? "Turn off now" : "Turn on now"}
      request={change}
      onSubmit={() => change.mutate({ [mode]: !isOn })}
    >
      <p>{MODES[mode][isOn ? "ending" : "starting"]}</p>
    </Form>
  );
}

function Mode({ mode, isOn, note }: Props & { note?: string }) {
  const { name, does } = MODES[mode];
  const verb = isOn ? "Turn off" : "Turn on";
  const title = `${verb} ${name.toLowerCase()}`;
  return (
    <div className="flex items-start justify-between gap-3">
      <div>
        <p className="font-medium">
          {name} <Badge tone={isOn ? "accent" : "neutral"}>{isOn ? "On" : "Off"}</Badge>
        </p>
        <p className="mt-0.5 text-muted">
          {does} {note}
        </p>
      </div>
      {useIsAtLeast("admin") && (
        // The key closes the dialog once the mode has changed, so that an "on" never turns into an "off".
        <DialogButton key={verb} label={verb} aria-label={title} title={`${title}?`}>
          {() => <SwitchForm mode={mode} isOn={isOn} />}
        </DialogButton>
      )}
    </div>
  );
}

export function ModesCard() {
  const isAdmin = useIsAtLeast("admin");
  return (
    <Card title="Modes" aside={!isAdmin && "Only an admin can change them"}>
      <Loaded query={useQuery(modesQuery)}>
        {({ review, review_chosen, shadow }) => (
          <>
            <Mode
              mode="review"
              isOn={review}
              note={
                review_chosen ? undefined : "Until an admin chooses, it is on while a mailbox is connected."
              }
            />
            <Mode mode="shadow" isOn={shadow} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
