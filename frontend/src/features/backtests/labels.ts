import type { Tone } from "@/components/ui/tones";

import type { Backtest, Result } from "./api";

export const STATES: Record<Backtest["state"], [name: string, tone: Tone]> = {
  reading: ["Reading the helpdesk", "accent"],
  queued: ["Queued", "accent"],
  estimated: ["Waits for you", "warn"],
  running: ["Running", "accent"],
  paused: ["Paused", "warn"],
  done: ["Done", "good"],
};

export const OUTCOMES: Record<Result["outcome"], { name: string; tone: Tone; fill: string }> = {
  answered: { name: "Answered", tone: "accent", fill: "fill-chart-1" },
  proposed: { name: "Proposed", tone: "warn", fill: "fill-chart-2" },
  handed_over: { name: "Handed over", tone: "neutral", fill: "fill-chart-3" },
  needs_identity: { name: "Asked who it is", tone: "neutral", fill: "fill-ink" },
  failed: { name: "Could not be judged", tone: "bad", fill: "fill-bad" },
};

/** A figure's key ends in its outcome. */
export const outcomeOf = (key: string) => OUTCOMES[key.split(":").at(-1) as Result["outcome"]];
