import type { testRail } from "@proctor/connectors";
import type { Project } from "@proctor/contract";
import type { TheirCase } from "@proctor/db/testrail";
import { defineTask } from "@proctor/guard";
import { applyChanges, changesBetween, isSameState, type CaseState } from "../../cases/content.ts";
import { storedContent } from "../../cases/inputs.ts";
import { caseKeys } from "../../cases/keys.ts";
import { lockCaseWriters } from "../../cases/lock.ts";
import { findCases } from "../../cases/lookup.ts";
import { readCases, type StoredCase } from "../../cases/read.ts";
import { saveCases } from "../../cases/store.ts";
import { identityOf, readOrigins, stateDigest, storeOrigins } from "../../imports/origins.ts";
import { suitePathProblem } from "../../suites/path.ts";
import { caseLinksBy, linkTo, saveCaseLinks, type CaseLink } from "../case-links.ts";
import { checkFilesLater, clearProblems, keysInDoubt, noteProblem } from "../ledger.ts";
import type { CaseLayout, Layout } from "../mapping/layout.ts";
import { aliasOf, readCase, sharedStepsIn, signatureOn, stateOf } from "../mapping/read-case.ts";
import type { Sync, Turn } from "../sync.ts";
import { followSharedSteps } from "./shared-steps.ts";

const FEW_CASES = 25;

interface Pair {
  remote: testRail.Case;
  theirs: TheirCase;
  link?: CaseLink;
  ours?: StoredCase;
  /** Whether Proctor's copy has changed since the two agreed, or since its file was imported. */
  wasEdited: boolean;
  aliases: string[];
}

function unstorable(theirs: TheirCase): string | undefined {
  const { suite, content } = stateOf(theirs);
  const [issue] = storedContent.loose().safeParse(content).error?.issues ?? [];
  return issue ? `${issue.path.join(".")}: ${issue.message}` : suitePathProblem(suite);
}

async function pairUp({ db }: Turn, project: Project, read: Pick<Pair, "remote" | "theirs">[]) {
  const ids = read.map(({ remote }) => remote.id);
  const links = await caseLinksBy(db, "remoteId", ids);
  const owners = await findCases(db, ids.filter((id) => !links.has(id)).map(aliasOf));
  const ownerNumbers = Array.from(owners.values(), ({ number }) => number);
  const taken = new Set((await caseLinksBy(db, "caseNumber", ownerNumbers)).keys());
  const origins = await readOrigins(db, ownerNumbers);
  const numbers = [...ownerNumbers, ...Array.from(links.values(), (link) => link.caseNumber)];
  const stored = await readCases(
    db,
    numbers.map((number) => ({ number })),
  );
  const byNumber = new Map(stored.map((ours) => [ours.number, ours]));
  const inDoubt = await keysInDoubt(db);

  return read.flatMap((pair): Pair | [] => {
    const link = links.get(pair.remote.id);
    // What Proctor itself may have written is left for the push to settle.
    const key = link
      ? caseKeys.format(link.caseNumber)
      : signatureOn(pair.remote, project)?.split("/")[0];
    if (key && inDoubt.has(key)) return [];
    if (link) {
      const ours = byNumber.get(link.caseNumber);
      return { ...pair, link, ours, wasEdited: ours?.version !== link.version, aliases: [] };
    }
    const alias = aliasOf(pair.remote.id);
    const ours = byNumber.get(owners.get(alias)?.number ?? 0);
    if (!ours || taken.has(ours.number))
      return { ...pair, wasEdited: false, aliases: ours ? [] : [alias] };
    taken.add(ours.number);
    return {
      ...pair,
      ours,
      wasEdited: origins.get(ours.number)?.state !== stateDigest(ours),
      aliases: [],
    };
  });
}

/** What Proctor's copy becomes, or why it stays as it is. */
function decide({ theirs, link, ours, wasEdited }: Pair): CaseState | "unchanged" | "conflict" {
  if (!ours) return stateOf(theirs);
  const overlaid = applyChanges(ours, theirs);
  if (isSameState(overlaid, ours)) return overlaid;
  if (!link) return wasEdited ? "conflict" : overlaid;
  if (link.inConflict) return "conflict";
  const [before, after] = [stateOf(link.theirs), stateOf(theirs)];
  if (isSameState(before, after)) return "unchanged";
  // Only the parts that changed there, since TestRail holds some of the others less exactly.
  return wasEdited ? "conflict" : applyChanges(ours, changesBetween(before, after));
}

const isNews = ({ link, remote, theirs }: Pair) =>
  link?.updatedOn !== remote.updated_on ||
  link.inConflict ||
  !isSameState(stateOf(link.theirs), stateOf(theirs));

interface Page {
  project: Project;
  layout: CaseLayout;
  cases: { remote: testRail.Case; suite: string | undefined }[];
}

async function merge(turn: Turn, { project, layout, cases }: Page): Promise<void> {
  const { db } = turn;
  await lockCaseWriters(db);
  await clearProblems(
    db,
    cases.map(({ remote }) => aliasOf(remote.id)),
  );
  const read = [];
  for (const { remote, suite } of cases) {
    // A section newer than the layout changes it, and then the next sync lists every case.
    if (suite === undefined) continue;
    const theirs = readCase(layout, remote, suite);
    const problem = unstorable(theirs);
    if (problem) await noteProblem(turn, aliasOf(remote.id), `Not pulled: ${problem}.`);
    else read.push({ remote, theirs });
  }

  const pairs = (await pairUp(turn, project, read)).filter(isNews);
  const links: CaseLink[] = [];
  const writes = [];
  for (const pair of pairs) {
    const { remote, theirs, link, ours, aliases } = pair;
    const decision = decide(pair);
    if (typeof decision !== "string") writes.push({ ...decision, base: ours, aliases, pair });
    else if (ours) {
      const agreed = { caseNumber: ours.number, version: link?.version ?? 0 };
      links.push({ ...linkTo(remote, theirs), ...agreed, inConflict: decision === "conflict" });
    }
  }
  const origins = [];
  const uses = [];
  for (const [place, saved] of (await saveCases(turn, writes, "import")).entries()) {
    const { remote, theirs } = writes[place]?.pair ?? {};
    if (!remote || !theirs) continue;
    const { key, number, version, suite, content } = saved;
    links.push({ ...linkTo(remote, theirs), caseNumber: number, version, inConflict: false });
    uses.push(
      ...sharedStepsIn(layout, remote).map((remoteId) => ({ remoteId, caseNumber: number })),
    );
    if (saved.outcome === "unchanged") continue;
    turn.changed({ kind: "case", key });
    const identity = identityOf(suite, content.title);
    origins.push({
      number,
      id: aliasOf(remote.id),
      file: "TestRail",
      identity,
      state: stateDigest(saved),
    });
  }
  await saveCaseLinks(db, links);
  await storeOrigins(db, origins);
  await followSharedSteps(db, uses);
  const touched = new Set(
    pairs.flatMap(({ link, remote }) => (link?.updatedOn === remote.updated_on ? [] : remote.id)),
  );
  await checkFilesLater(
    db,
    links
      .filter(({ remoteId }) => touched.has(remoteId))
      .map(({ remoteId, caseNumber }) => ({
        source: `case/${remoteId}`,
        target: caseKeys.format(caseNumber),
      })),
  );
}

export const mergePulledCases = defineTask({
  name: "merge_pulled_cases",
  isSmall: ({ cases }: Page) => cases.length <= FEW_CASES,
  run: merge,
});

/** Takes TestRail's cases in, and marks those that changed on both sides. Safe to repeat. */
export function mergeCases(sync: Sync, whole: Layout, remotes: testRail.Case[]): Promise<void> {
  const { project, services } = sync.job;
  const { sections, fields, stepsKey, sharedSteps, priorities } = whole;
  const layout = { fields, stepsKey, sharedSteps, priorities };
  const cases = remotes.map((remote) => ({ remote, suite: sections.pathOf(remote.section_id) }));
  return sync.turn((turn) =>
    mergePulledCases.perform({ ...turn, services }, { project, layout, cases }),
  );
}
