import type { Project, TenantDb } from "@proctor/contract";
import { statement } from "@proctor/db";
import { standsForItem } from "../results/output.ts";
import { ofPinnedVersion } from "../runs/item-details.ts";
import { basisOf } from "./diagnoser.ts";

/** SQL for the name of the row `test` of `ci_tests`. */
export const testTitle = `concat_ws(' > ', nullif(test.suite, ''), test.name)
  || coalesce(' [' || test.variant || ']', '')`;

/**
 * SQL for what stands as failed in the run `$1`: results that someone reported, such as
 * `R-7/TC-12/3`, and CI's tests, such as `R-7/1.23`. A result that was rolled up from tests is
 * not one, because those tests are. Only the columns that a query uses are read.
 */
export const failuresSql = `
  select 'R-' || item.run || '/TC-' || item.case_number || '/' || item.result as key,
    '' as source, 0 as report, item.position as place, null as identity,
    ${ofPinnedVersion("content->>'title'")} as title,
    array[item.case_number] as cases, item.configuration,
    result.steps, result.notes as message, null as stack, null as output
  from run_items item, lateral (
    select steps, notes, automated from results result where ${standsForItem} limit 1
  ) result
  where item.run = $1 and item.outcome = 'failed' and not result.automated
  union all
  select 'R-' || test.run || '/' || test.report || '.' || test.place,
    file.digest, test.report, test.place, test.identity, ${testTitle},
    test.cases, file.configuration, '[]', test.message, test.stack, test.output
  from ci_tests test, lateral (
    select digest, configuration from ci_reports where run = $1 and number = test.report limit 1
  ) file
  where test.run = $1 and test.status = 'failed' and test.retried_in is null`;

/** SQL: a subquery on the diagnosis of the row `failed`, if it is of the basis `$2`. */
export const ofDiagnosis = (value: string) => `(
  select ${value} from diagnoses
  where failure = failed.key and basis = $2::text || failed.source)`;

export interface RunFailure {
  key: string;
  source: string;
  /** Of a CI test. */
  identity: string | null;
  title: string;
  cases: number[];
  configuration: string;
  /** Null until it has been diagnosed with the project's present patterns. */
  signature: string | null;
  defect: number | null;
}

/** A title costs a read of the case, and only people need one. */
export type UntitledFailure = Omit<RunFailure, "title">;

function failureReader<Failure>(columns: string) {
  const all = statement<Failure, [run: number, basis: string]>(`
    select ${columns}, ${ofDiagnosis("signature")} as signature,
      (select defect from defect_failures link
        where link.failure = failed.key and link.source = failed.source) as defect
    from (${failuresSql}) failed order by report, place`);
  return (db: TenantDb, project: Project, run: number) => all(db, run, basisOf(project));
}

const COLUMNS = "key, source, identity, cases, configuration";
export const readFailures = failureReader<RunFailure>(`${COLUMNS}, title`);
export const readUntitledFailures = failureReader<UntitledFailure>(COLUMNS);
