// A project's past, written in bulk: the real path would take hours.

const RUN_SIZE = 2_000;
const RUNS_A_RELEASE = 10;
const HISTORY_DAYS = 90;

const author = "(select id from people where org_id = current_org() limit 1), 'agent'";
const ago = (share: string) => `now() - (1 - ${share}) * interval '${HISTORY_DAYS} days'`;
const numbered = (name: string) => `md5(current_org()::text || ${name})::uuid`;

const countedTo = (kind: string, last: number) =>
  `insert into counters (kind, last) values ('${kind}', ${last})`;

/** A fifth of the cases cover a requirement, ten to each. */
export const requirementsSql = (cases: number) => [
  `update cases set requirements = array['REQ-' || number / 50]
  where project_id = current_project() and number % 5 = 0`,
  `insert into requirements (key, title)
  select 'REQ-' || n, 'Requirement ' || n from generate_series(0, ${cases} / 50) n`,
];

/** Closed runs that go round the cases, with one result an item: 5% failed and 1% blocked. */
export function runsSql(cases: number, runs: number): string[] {
  const size = Math.min(RUN_SIZE, cases);
  const releases = Math.ceil(runs / RUNS_A_RELEASE);
  const outcome = `case when (place * 7 + run) % 20 = 0 then 'failed'
    when (place * 7 + run) % 100 = 1 then 'blocked' else 'passed' end`;
  return [
    countedTo("release", releases),
    countedTo("run", runs),
    `insert into releases (number, name, created_at, released_at)
    select n, 'v' || n, ${ago(`n / ${releases}.0`)}, case when n < ${releases} then now() end
    from generate_series(1, ${releases}) n`,
    `insert into runs (number, title, state, release, last_position, person_id, via, created_at)
    select n, 'Regression ' || n, 'closed', (n - 1) / ${RUNS_A_RELEASE} + 1, ${size}, ${author},
      ${ago(`n / ${runs}.0`)}
    from generate_series(1, ${runs}) n`,
    `insert into run_items
      (run, case_number, position, version, suite, status, outcome, result, reported_at)
    select run, number, place, 1, suite, ${outcome}, ${outcome}, 1, ${ago(`run / ${runs}.0`)}
    from generate_series(1, ${runs}) run, generate_series(1, ${size}) place, cases
    where project_id = current_project() and number = ((run - 1) * ${size} + place - 1) % ${cases} + 1
    order by run, place`,
    `insert into results (case_number, run, sequence, configuration, version, status, outcome,
      given, steps, notes, person_id, via, created_at)
    select case_number, run, 1, '', 1, status, outcome, true, '[]',
      case when outcome = 'failed' then 'AssertionError: expected 3 items in basket ' || suite % 9 end,
      ${author}, reported_at
    from run_items where project_id = current_project()`,
    `insert into run_tallies (run, suite, stripe, passed, failed, blocked)
    select run, counted_in, position % 8, count(*) filter (where outcome = 'passed'),
      count(*) filter (where outcome = 'failed'), count(*) filter (where outcome = 'blocked')
    from run_items, lateral (values (0), (suite)) as scope (counted_in)
    where project_id = current_project() group by 1, 2, 3`,
  ];
}

/** Agents wrote every twentieth case, and a tenth as many drafts wait for review. */
export function draftsSql(cases: number): string[] {
  const promoted = Math.floor(cases / 20);
  const total = promoted + Math.floor(promoted / 10);
  return [
    countedTo("draft", total),
    `insert into drafts (number, version, stamp, state, case_number, suite, content, distinct_from,
      "similar", likely_duplicate, warnings, person_id, via, client, created_at, edit_kind,
      promoted_version)
    select n, 1, gen_random_uuid(), case when done then 'promoted' else 'open' end,
      case when done then n * 20 end, 'Area 1', content, '{}', '[]', false, '[]', ${author},
      'agent-' || n % 5, ${ago(`n / ${total}.0`)}, case when done then 'none' end,
      case when done then 1 end
    from generate_series(1, ${total}) n, lateral (select n <= ${promoted} as done) review, case_versions
    where project_id = current_project() and case_number = n`,
  ];
}

const SESSION_CALLS = 250;
const TOOLS = "get_case,report_result,get_case,search_cases,report_result,get_run,get_case";

/** Sessions of 250 calls by 50 people, with ids that sort by time as real ones do. */
export function auditSql(cases: number, events: number): string[] {
  const stepMs = Math.floor((HISTORY_DAYS * 86_400_000) / events);
  const sessions = Math.ceil(events / SESSION_CALLS);
  const startedAt = ago(`n / ${sessions}.0`);
  return [
    `insert into sessions (id, grant_id, person_id, client, started_at, last_seen_at, ended_at,
      end_reason, reads)
    select ${numbered("n")}, grants.id, person_id, 'agent-' || n % 5 || '/1.0', ${startedAt},
      ${startedAt}, ${startedAt}, 'idle', ${SESSION_CALLS}
    from generate_series(0, ${sessions - 1}) n,
      (select id, person_id from grants where project_id = current_project() limit 1) grants`,
    `insert into audit_events (id, time, project_id, project, person, grant_id, grant_label,
      session_id, client, ip, face, server, tool, tier, outcome, duration_ms, arguments, returned)
    select (lpad(to_hex(ms), 12, '0') || '70008000000000000000')::uuid, to_timestamp(ms / 1000.0),
      (select current_project()), 'web', person, grant_id, 'bench', session_id, client, '127.0.0.1',
      'mcp', 'proctor', tool, case when tool = 'report_result' then 'contained' else 'read' end,
      case when call % 50 = 7 then 'refused' else 'ok' end, 1.5, ('{"key":"' || key || '"}')::json,
      array[key]
    from (
      select n, ${numbered("n")} as session_id, ${numbered("'grant' || n % 200")} as grant_id,
        'tester-' || n % 50 || '@example.com' as person, 'agent-' || n % 5 || '/1.0' as client,
        (extract(epoch from ${ago("0")}) * 1000)::bigint as start
      from generate_series(0, ${sessions - 1}) n offset 0
    ) session, generate_series(0, ${SESSION_CALLS - 1}) call, lateral (
      select start + (n::bigint * ${SESSION_CALLS} + call) * ${stepMs} as ms,
        ('{${TOOLS}}'::text[])[call % 7 + 1] as tool,
        'TC-' || (n * 7919::bigint + call / 5) % ${cases} + 1 as key) event`,
  ];
}
