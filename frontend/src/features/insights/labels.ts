import type { Schemas } from "@/lib/api/types";

export const CAUSES: Record<Schemas["Handovers"]["cause"], string> = {
  blocked: "The input screen blocked it",
  for_a_person: "Such requests always go to a person",
  doubted: "The records, the conversation or the risk raised a doubt",
  language: "The agent cannot read the language",
  unsure: "The agent was not sure what was asked",
  unidentified: "The account was not identified",
  may_not_ask: "The writer may not ask for this",
  detail_unread: "A date, a condition or another detail was not understood",
  failed_check: "The agent's proposal failed a check",
  no_article: "No article answered it",
  not_settled: "The policy and the records did not settle it",
  agent_failed: "The agent failed with an error",
  unrecorded: "No reason was recorded",
};
