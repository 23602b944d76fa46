import { Refusal, type TenantDb } from "@proctor/contract";
import { groupByCause, type Diagnosis } from "@proctor/qa/diagnosis";
import { runKeys } from "../runs/keys.ts";
import type { RunFailure } from "./failures.ts";
import { readDiagnoses } from "./store.ts";

export interface Problem {
  diagnosis: Diagnosis;
  failures: RunFailure[];
}

/** The diagnosed failures by cause, largest first. Each cause is told by its first failure. */
export async function problemsAmong(db: TenantDb, failures: RunFailure[]): Promise<Problem[]> {
  const firsts = new Map<string | null, RunFailure>();
  for (const failure of failures) {
    if (failure.signature && !firsts.has(failure.signature)) firsts.set(failure.signature, failure);
  }
  const diagnoses = await readDiagnoses(db, [...firsts.values()]);
  return groupByCause(
    failures.flatMap((failure) => {
      const diagnosis = diagnoses.get(firsts.get(failure.signature)?.key ?? "");
      return diagnosis ? [Object.assign({ diagnosis }, failure)] : [];
    }),
  );
}

export const countPending = (failures: readonly Pick<RunFailure, "signature">[]) =>
  failures.filter(({ signature }) => signature === null).length;

/** For a write that would be wrong without every diagnosis. */
export function assertDiagnosed(run: number, failures: RunFailure[]): void {
  const pending = countPending(failures);
  if (pending === 0) return;
  throw new Refusal(
    "unavailable",
    `${pending} failures of ${runKeys.format(run)} are not diagnosed yet. ` +
      "Call list_problems until it has none pending, then send this again.",
  );
}
