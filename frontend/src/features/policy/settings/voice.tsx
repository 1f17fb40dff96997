import { Card } from "@/components/ui/card";

import { Add, Entry, Text, useSetting } from "./controls";
import type { Key } from "./values";

const NOT_LANGUAGES = ["greeting", "signature", "guidance"];

function Salutations({ at }: { at: Key }) {
  return (
    <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
      <Text at={[...at, "greeting"]} label="Greeting" hint="Such as: Hi {first_name}," />
      <Text at={[...at, "signature"]} label="Signature" rows={2} />
    </div>
  );
}

export function VoiceSettings() {
  const languages = useSetting(["voice"]).names.filter((name) => !NOT_LANGUAGES.includes(name));
  return (
    <Card title="Replies">
      <Salutations at={["voice"]} />
      <Text
        at={["voice", "guidance"]}
        label="Guidance"
        hint="How a language model should write. The built-in engine does not read it."
        rows={4}
      />
      {languages.map((code) => (
        <Entry key={code} at={["voice", code]} label={`Language: ${code}`}>
          <Salutations at={["voice", code]} />
        </Entry>
      ))}
      <Add
        at={["voice"]}
        label="Another language"
        hint="Its code, such as de."
        make={(code) => [code.toLowerCase(), {}]}
      />
    </Card>
  );
}
