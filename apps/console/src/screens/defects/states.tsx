import type { Output } from "../../api/types.ts";
import { Badge } from "../../components/badge.tsx";
import { inWords, words } from "../../components/format.ts";

export type Defect = Output<"get_defect">;

const tones = {
  open: "info",
  fixed: "good",
  deferred: "warn",
  closed: "neutral",
  withdrawn: "neutral",
} as const;

export const stateOptions = inWords(Object.keys(tones) as Defect["state"][]);

export function DefectState({ state }: Pick<Defect, "state">) {
  return <Badge tone={tones[state]}>{words(state)}</Badge>;
}
