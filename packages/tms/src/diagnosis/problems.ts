import { Refusal, type TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import { groupByCause, type Diagnosis } from "@proctor/qa/diagnosis";
import { runKeys } from "../runs/keys.ts";
import type { RunFailure } from "./failures.ts";

const byFailure = statement<{ failure: string; diagnosis: Diagnosis }, [failures: string[]]>(`
  select found.* from unnest($1::text[]) as wanted,
    lateral (select failure, diagnosis from diagnoses where failure = wanted limit 1) found`);

export async function readDiagnoses(db: TenantDb, failures: { key: string }[]) {
  const keys = failures.map(({ key }) => key);
  const rows = await byFailure(db, keys);
  return new Map(rows.map(({ failure, diagnosis }) => [failure, diagnosis]));
}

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

export function notDiagnosed(run: number, pending: number): Refusal {
  return new Refusal(
    "unavailable",
    `${pending} failures of ${runKeys.format(run)} are not diagnosed yet. ` +
      "Call list_problems until it has none pending, then send this again.",
  );
}

/** For a write that would be wrong without every diagnosis. */
export function assertDiagnosed(run: number, failures: RunFailure[]): void {
  const pending = countPending(failures);
  if (pending > 0) throw notDiagnosed(run, pending);
}
