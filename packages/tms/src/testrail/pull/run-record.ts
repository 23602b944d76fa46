import type { testRail } from "@proctor/connectors";
import { statement } from "@proctor/db";
import { releaseKeys } from "../../releases/lookup.ts";
import { configurationSetting, MAX_CONFIGURATIONS } from "../../runs/configurations.ts";
import { openRun } from "../../runs/create-run.ts";
import { runKeys } from "../../runs/keys.ts";
import { setRunFields, type Run } from "../../runs/lookup.ts";
import { linksTo, saveLinks, type Link } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { cut, dateOf, plainText } from "../mapping/text.ts";
import { writePart } from "../run-parts.ts";
import type { Sync, Turn } from "../sync.ts";
import type { Authors } from "./authors.ts";
import { growSetting } from "./vocabulary.ts";

export interface TheirRun {
  sync: Sync;
  layout: Layout;
  authorOf: Authors;
  remote: testRail.Run;
}

/** Opens the run that stands for one of TestRail's. */
export async function adopt({ sync, layout, authorOf, remote }: TheirRun): Promise<Link> {
  const configuration = cut(remote.config ?? "", 100);
  const chosen = layout.configGroups.flatMap(({ name, configs }) =>
    configs
      .filter(({ id }) => remote.config_ids?.includes(id))
      .map((one) => [name, one.name] as const),
  );
  await growSetting(sync, configurationSetting, ({ configurations }) => {
    const isKnown = !configuration || configurations.some(({ name }) => name === configuration);
    const added = isKnown ? [] : [{ name: configuration, values: Object.fromEntries(chosen) }];
    return { configurations: [...configurations, ...added].slice(0, MAX_CONFIGURATIONS) };
  });
  return sync.turn(async (turn) => {
    const { number } = await openRun(
      {
        ...turn,
        author: authorOf(remote.created_by).author,
        now: remote.created_on ? dateOf(remote.created_on) : turn.now,
      },
      { title: cut(remote.name, 200), configurations: configuration ? [configuration] : [] },
    );
    const detail = writePart({ suite: remote.suite_id, configuration, isTheirs: true });
    const link = { remoteId: remote.id, key: runKeys.format(number), detail };
    await saveLinks(turn.db, "run", [link]);
    return link;
  });
}

const ownResults = statement<unknown, [run: number]>(`
  select from run_items where run = $1 and result is not null and not exists (
    select from testrail_links
    where kind = 'result' and key = 'R-' || run || '/TC-' || case_number || '/' || result)
  limit 1`);

/** Gives it the title, release and ending that it has in TestRail. */
export async function follow(turn: Turn, remote: testRail.Run, run: Run): Promise<void> {
  const milestone = (await linksTo(turn.db, "milestone", [remote.milestone_id ?? 0]))(
    remote.milestone_id,
  );
  const closedAt = remote.completed_on ? dateOf(remote.completed_on) : turn.now;
  // Results that were reported in Proctor still need a person's sign-off.
  const closes = remote.is_completed && (await ownResults(turn.db, run.number)).length === 0;
  await setRunFields(turn.db, run, {
    title: cut(remote.name, 200),
    release: milestone ? releaseKeys.parse(milestone.key) : run.release,
    summary: run.summary ?? (plainText(remote.description) || null),
    ...(closes && { state: "closed", closedAt, finishedAt: closedAt }),
  });
  turn.changed({ kind: "run", key: runKeys.format(run.number) });
}
