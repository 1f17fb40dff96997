import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { SwitchRow } from "@/components/switch-row";
import { Card } from "@/components/ui/card";
import { Form } from "@/components/ui/form";
import { Loaded } from "@/components/ui/loaded";
import { Notice } from "@/components/ui/notice";
import { peopleQuery, signInMethodsQuery } from "@/lib/api/people";
import type { Person, Schemas } from "@/lib/api/types";
import { listSome } from "@/lib/list-some";

import { useChangeSignInRules, useSignInRules } from "./api";

const OWNER = "The owner's link stops working, and the owner token can only read and submit tickets.";

interface Props {
  rule: keyof Schemas["SignInRules"];
  isOn: boolean;
  children: ReactNode;
}

function RuleForm({ rule, isOn, children }: Props) {
  const change = useChangeSignInRules();
  return (
    <Form
      submitLabel={isOn ? "Turn off now" : "Turn on now"}
      request={change}
      onSubmit={() => change.mutate({ [rule]: !isOn })}
    >
      {children}
    </Form>
  );
}

function WhoIsAffected({ label, isAffected }: { label: string; isAffected: (person: Person) => boolean }) {
  const people = useQuery(peopleQuery).data ?? [];
  const names = people.filter((each) => !each.disabled && isAffected(each)).map(({ name }) => name);
  return (
    names.length > 0 && (
      <Notice tone="warn">
        {label}: {listSome(names)}.
      </Notice>
    )
  );
}

export function SignInCard() {
  const provider = useQuery(signInMethodsQuery).data?.provider;
  return (
    <Card title="Signing in" aside={provider === null ? "No provider is set up" : provider?.issuer}>
      <Loaded query={useSignInRules()}>
        {({ passwords, code_required }) => (
          <>
            <SwitchRow
              name="Passwords"
              isOn={passwords}
              does="Without them, only your company's provider signs people in."
            >
              <RuleForm rule="passwords" isOn={passwords}>
                {passwords ? (
                  <>
                    <p>
                      Everyone who came in by password or link is signed out. Links then lead only to the
                      provider. {OWNER}
                    </p>
                    <WhoIsAffected
                      label="Not yet connected to the provider"
                      isAffected={({ issuer }) => !issuer || issuer !== provider?.issuer}
                    />
                  </>
                ) : (
                  <p>The passwords that people had work again.</p>
                )}
              </RuleForm>
            </SwitchRow>
            <SwitchRow
              name="Required codes"
              isOn={code_required}
              does="Agents, leads and admins who use a password must also give a code from an authenticator app."
            >
              <RuleForm rule="code_required" isOn={code_required}>
                {code_required ? (
                  <p>Those who have a code are still asked for it.</p>
                ) : (
                  <>
                    <p>It holds at once, also for those who are signed in now. {OWNER}</p>
                    <WhoIsAffected
                      label="No code yet"
                      isAffected={(each) => each.role !== "viewer" && each.has_password && !each.has_code}
                    />
                  </>
                )}
              </RuleForm>
            </SwitchRow>
          </>
        )}
      </Loaded>
    </Card>
  );
}
