import type { Schemas } from "@/lib/api/types";

import { sum } from "./scale";

type Decisions = Schemas["Decisions"];

export const OUTCOMES = ["Unchanged", "Edited", "Denied or replaced", "Undone or reverted"];

/** One figure for each of `OUTCOMES`. */
export const outcomesOf = ({
  unchanged,
  edited,
  denied,
  replaced,
  undone,
  reverted,
}: Omit<Decisions, "action">) => [unchanged, edited, denied + replaced, undone + reverted];

export const countOf = (decisions: Decisions[]) => sum(decisions.flatMap(outcomesOf));
