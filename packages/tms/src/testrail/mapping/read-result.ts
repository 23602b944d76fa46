import { testRail } from "@proctor/connectors";
import { UNTESTED, type Verdict } from "../../results/merge.ts";
import type { Status } from "../../results/statuses.ts";
import { readValue } from "./fields.ts";
import type { Layout } from "./layout.ts";
import { statusFor, systemIds } from "./statuses.ts";
import { plainText } from "./text.ts";

const UNIT_SECONDS: Record<string, number> = { w: 144_000, d: 28_800, h: 3_600, m: 60, s: 1 };

/** Such as `1m 30s`. TestRail counts working days of eight hours. */
function secondsIn(elapsed: string | null | undefined): number | null {
  const parts = [...(elapsed ?? "").matchAll(/(\d{1,9}(?:\.\d{1,9})?) ?([wdhms])/g)];
  return (
    parts.reduce(
      (sum, [, count, unit = ""]) => sum + Number(count) * (UNIT_SECONDS[unit] ?? 0),
      0,
    ) || null
  );
}

/** What the result says in words, its custom fields included. */
function linesOf({ resultFields }: Layout, remote: testRail.Result): string[] {
  const fields = resultFields
    .filter(({ kind }) => kind !== "stepResults")
    .map((field) => ({ name: field.name, value: readValue(field, remote[field.key]) }));
  const named = [
    { name: "Version", value: remote.version },
    { name: "Defects", value: remote.defects },
    ...fields,
  ].map(({ name, value }) => {
    const text = value === false ? "" : [value].flat().join(", ");
    return text && `${name}: ${text}`;
  });
  return [plainText(remote.comment), ...named].filter(Boolean);
}

/** TestRail also notes each assignment as a result, which says nothing. */
export const saysSomething = (layout: Layout, remote: testRail.Result) =>
  Boolean(remote.status_id || remote.attachment_ids?.length || linesOf(layout, remote).length);

interface Reading {
  layout: Layout;
  statuses: Status[];
  /** The verdict that stands, and the steps of the version that the run pinned. */
  before: Verdict;
  stepCount: number;
  /** Its author, if that is no member. */
  stranger: string | undefined;
}

/** A result without a status is a comment, and leaves the verdict as it was. */
export function readResult(remote: testRail.Result, reading: Reading): Verdict {
  const { layout, statuses, before, stranger } = reading;
  const steps = layout.resultFields
    .filter(({ kind }) => kind === "stepResults")
    .flatMap(({ key }) => testRail.stepResults.safeParse(remote[key]).data ?? [])
    .map(({ status_id: id, content, actual }, index) => {
      const { name: status, countsAs: outcome } = statusFor(
        layout,
        statuses,
        id ?? systemIds.untested,
      );
      const note = plainText(actual) || undefined;
      return {
        action: plainText(content),
        result: { step: index + 1, status, outcome, note, byPerson: true },
      };
    });
  // The case may have had more steps then, and a comment has no place for any.
  const placed = remote.status_id ? reading.stepCount : 0;
  const spare = steps
    .slice(placed)
    .filter(({ result }) => result.status !== "untested" || result.note)
    .map(({ action, result: { step, status, note } }) =>
      [`Step ${step}${action && ` (${action})`}: ${status}`, note].filter(Boolean).join(". "),
    );
  const lines = [...linesOf(layout, remote), ...spare, stranger && `By ${stranger} in TestRail.`];
  const notes = lines.filter(Boolean).join("\n") || null;
  if (!remote.status_id) return { ...before, notes, personNotes: notes };
  const { name: status, countsAs: outcome } = statusFor(layout, statuses, remote.status_id);
  return {
    ...UNTESTED,
    status,
    outcome,
    given: true,
    steps: steps.slice(0, placed).map(({ result }) => result),
    notes,
    personNotes: notes,
    durationSeconds: secondsIn(remote.elapsed),
  };
}
