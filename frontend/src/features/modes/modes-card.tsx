import { useQuery } from "@tanstack/react-query";

import { SwitchRow } from "@/components/switch-row";
import { Card } from "@/components/ui/card";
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
  return (
    <SwitchRow name={name} isOn={isOn} does={[does, note].join(" ")}>
      <SwitchForm mode={mode} isOn={isOn} />
    </SwitchRow>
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
                review_chosen
                  ? undefined
                  : "Until an admin chooses, it is on while a mailbox or a helpdesk is connected."
              }
            />
            <Mode mode="shadow" isOn={shadow} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
