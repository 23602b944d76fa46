import { isRejection, testRail } from "@proctor/connectors";
import { onlyRow } from "@proctor/db";
import { isSameState, type CaseState } from "../../cases/content.ts";
import { changedFields } from "../../cases/diff.ts";
import { caseKeys } from "../../cases/keys.ts";
import { lockCaseWriters } from "../../cases/lock.ts";
import { findCases } from "../../cases/lookup.ts";
import { readCases, type StoredCase } from "../../cases/read.ts";
import { saveCases } from "../../cases/store.ts";
import { caseLinksBy, linkTo, saveCaseLinks, type CaseLink } from "../case-links.ts";
import { clearProblems } from "../ledger.ts";
import type { Layout } from "../mapping/layout.ts";
import { aliasOf, readCase, signatureOn, stateOf } from "../mapping/read-case.ts";
import { signed } from "../mapping/text.ts";
import { changedKeys, signatureKey, templateForNew } from "../mapping/write-case.ts";
import { mergeCases } from "../pull/merge-cases.ts";
import type { Sync, Turn } from "../sync.ts";
import { ensureSection } from "./sections.ts";
import { forgetIntents, writeOnce } from "./write-once.ts";

const BLANK: CaseState = { suite: "", content: { title: "", steps: [] } };
const DAY_SECONDS = 86_400;

interface CasePush {
  sync: Sync;
  layout: Layout;
  /** At the version that is sent. */
  ours: StoredCase;
  credit: string;
  /** When an earlier write of this version was sent, if its outcome is unknown. */
  sentAt?: Date;
}

const subjectFor = ({ number, version }: StoredCase) => `${caseKeys.format(number)}/${version}`;

const read = ({ layout, ours }: CasePush, remote: testRail.Case) =>
  readCase(layout, remote, layout.sections.pathOf(remote.section_id) ?? ours.suite);

function withSignature(
  push: CasePush,
  template: number | null | undefined,
  keys: Record<string, unknown>,
  remote?: testRail.Case,
) {
  const key = signatureKey(push.layout, template);
  const text = key in keys ? keys[key] : remote?.[key];
  const signedText = signed(
    typeof text === "string" ? text : "",
    push.sync.job.project,
    subjectFor(push.ours),
    push.credit,
  );
  return { ...keys, [key]: signedText };
}

/** If TestRail holds anything other than what was sent, a person has to choose. */
async function record(
  turn: Turn,
  push: CasePush,
  made: testRail.Case,
  body: object,
  wasEditedThere: boolean,
) {
  const { number: caseNumber, version } = push.ours;
  const theirs = read(push, made);
  const wasKept = isSameState(stateOf(theirs), stateOf(read(push, { ...made, ...body })));
  await saveCaseLinks(turn.db, [
    { ...linkTo(made, theirs), caseNumber, version, inConflict: wasEditedThere || !wasKept },
  ]);
  await clearProblems(turn.db, [caseKeys.format(caseNumber)]);
}

async function addAlias(turn: Turn, number: number, alias: string): Promise<void> {
  await lockCaseWriters(turn.db);
  if ((await findCases(turn.db, [alias])).size > 0) return;
  const base = onlyRow(await readCases(turn.db, [{ number }]));
  await saveCases(turn, [{ ...base, base, aliases: [alias] }], "import");
}

async function create(push: CasePush): Promise<void> {
  const { sync, layout, ours } = push;
  const template = templateForNew(layout);
  const keys = changedKeys(layout, template, { before: BLANK, after: ours });
  const body = { ...withSignature(push, template, keys), template_id: template };
  const section = await ensureSection(sync, layout, ours.suite);
  if (!section) return;
  await writeOnce(sync, {
    key: caseKeys.format(ours.number),
    step: "add_case",
    version: ours.version,
    path: `add_case/${section}`,
    body,
    answer: testRail.testCase,
    async look() {
      const since = Math.floor((push.sentAt ?? sync.now).getTime() / 1_000) - DAY_SECONDS;
      for (const suite of layout.sections.suites) {
        const recent = await sync.client.list(`get_cases/${layout.project}`, testRail.testCase, {
          suite_id: suite,
          created_after: since,
        });
        const made = recent.find(
          (remote) => signatureOn(remote, sync.job.project) === subjectFor(ours),
        );
        if (made) return made;
      }
      return undefined;
    },
    async record(turn, made) {
      await record(
        turn,
        push,
        made,
        body,
        push.sentAt !== undefined && made.updated_on > made.created_on,
      );
      await addAlias(turn, ours.number, aliasOf(made.id));
    },
  });
}

async function update(push: CasePush, link: CaseLink): Promise<void> {
  const { sync, layout, ours } = push;
  const { project, db } = sync.job;
  const fetch = () => sync.client.get(`get_case/${link.remoteId}`, testRail.testCase);
  const agreed = stateOf(link.theirs);
  const [before = agreed] = await readCases(db, [{ number: ours.number, version: link.version }]);
  // TestRail has no version check, so this look just before the write is all the guard there is.
  const remote = await fetch();
  const isAsAgreed = isSameState(stateOf(read(push, remote)), agreed);
  const merge = () => mergeCases(sync, layout, [remote]);
  if (!isAsAgreed && !push.sentAt) return merge();

  const keys = changedKeys(layout, remote.template_id, { before, after: ours }, remote);
  if (before.suite !== ours.suite) {
    keys.section_id = await ensureSection(sync, layout, ours.suite);
    if (!keys.section_id) return;
  }
  if (Object.keys(keys).length === 0) {
    await forgetIntents(sync, caseKeys.format(ours.number));
    return sync.turn((turn) => record(turn, push, remote, {}, !isAsAgreed));
  }
  const body = withSignature(push, remote.template_id, keys, remote);
  const sentParts = changedFields(before, ours);
  const editedThere = (made: testRail.Case) =>
    changedFields(agreed, stateOf(read(push, made))).some((part) => !sentParts.includes(part));
  const write = {
    key: caseKeys.format(ours.number),
    step: "update_case",
    version: ours.version,
    path: `update_case/${link.remoteId}`,
    body,
    answer: testRail.testCase,
    async look() {
      const current = await fetch();
      // The signature alone may be that of an earlier write of the same version.
      const hasLanded = isSameState(
        stateOf(read(push, current)),
        stateOf(read(push, { ...current, ...body })),
      );
      return hasLanded && signatureOn(current, project) === subjectFor(ours) ? current : undefined;
    },
    record: (turn: Turn, made: testRail.Case) => record(turn, push, made, body, editedThere(made)),
  };
  if (!(await writeOnce(sync, write, isAsAgreed)) && !isAsAgreed) await merge();
}

export async function pushCase(push: CasePush): Promise<void> {
  const { number } = push.ours;
  const link = (await caseLinksBy(push.sync.job.db, "caseNumber", [number])).get(number);
  if (!link) return create(push);
  try {
    await update(push, link);
  } catch (error) {
    // Or the case would stay in doubt for good. The look before each update makes this safe.
    if (isRejection(error)) await forgetIntents(push.sync, caseKeys.format(number));
    throw error;
  }
}
