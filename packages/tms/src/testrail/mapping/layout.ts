import { isRejection, testRail, type TestRailClient } from "@proctor/connectors";
import type { Step } from "@proctor/db/cases";
import { builtInCaseFields, fieldsOfProject, stepsKeyAmong } from "./fields.ts";
import { Sections } from "./sections.ts";
import { readStep, stepsIn } from "./steps.ts";

const SINGLE_SUITE = 1;

/** For lists that an old server lacks, or that this account may not see. */
const orNone = <T>(list: Promise<T[]>) =>
  list.catch((error: unknown) => {
    if (isRejection(error)) return [];
    throw error;
  });

async function readSections(client: TestRailClient, project: number, suiteMode: number) {
  const sections = new Sections();
  for (const suite of await client.list(`get_suites/${project}`, testRail.named)) {
    sections.addSuite(suite, suiteMode === SINGLE_SUITE || suite.name.toLowerCase() === "master");
    const filters = { suite_id: suite.id };
    sections.addSections(
      suite.id,
      await client.list(`get_sections/${project}`, testRail.section, filters),
    );
  }
  return sections;
}

async function readSharedSteps(client: TestRailClient, project: number, stepsKey: string) {
  const shared = new Map<number, { title: string; steps: Step[] }>();
  const sets = await orNone(client.list(`get_shared_steps/${project}`, testRail.sharedSteps));
  for (const listed of sets) {
    const whole = listed[stepsKey]
      ? listed
      : await client.get(`get_shared_step/${listed.id}`, testRail.sharedSteps);
    shared.set(whole.id, { title: whole.title, steps: stepsIn(whole[stepsKey]).map(readStep) });
  }
  return shared;
}

async function readUsers(client: TestRailClient, project: number) {
  // Only an administrator may list everyone, which includes people who have left the project.
  const everyone = await orNone(client.list("get_users", testRail.user));
  return everyone.length > 0
    ? everyone
    : orNone(client.list(`get_users/${project}`, testRail.user));
}

const withChildren = (milestone: testRail.Milestone): testRail.Milestone[] => [
  milestone,
  ...(milestone.milestones ?? []).flatMap(withChildren),
];

/** All that is needed to read or write a project's cases and results. */
export async function readLayout(client: TestRailClient, project: number) {
  const { suite_mode: suiteMode } = await client.get(`get_project/${project}`, testRail.project);
  const users = await readUsers(client, project);
  const listed = await client.list(`get_milestones/${project}`, testRail.milestone);
  const milestones = [
    ...new Map(listed.flatMap(withChildren).map((one) => [one.id, one])).values(),
  ];
  const types = await client.list("get_case_types", testRail.named);
  const lookups = { user: users, milestone: milestones };
  const caseFields = await client.list("get_case_fields", testRail.field);
  const fields = fieldsOfProject(caseFields, project, lookups, builtInCaseFields(types, lookups));
  const stepsKey = stepsKeyAmong(fields);
  const resultFields = await client.list("get_result_fields", testRail.field);
  const priorities = await client.list("get_priorities", testRail.priority);
  return {
    project,
    users,
    milestones,
    fields,
    stepsKey,
    resultFields: fieldsOfProject(resultFields, project, lookups),
    priorities: priorities.toSorted((one, other) => one.priority - other.priority),
    templates: await orNone(client.list(`get_templates/${project}`, testRail.template)),
    statuses: await client.list("get_statuses", testRail.status),
    configGroups: await client.list(`get_configs/${project}`, testRail.configGroup),
    sharedSteps: await readSharedSteps(client, project, stepsKey),
    sections: await readSections(client, project, suiteMode),
  };
}

export type Layout = Awaited<ReturnType<typeof readLayout>>;

/** The part that gives a case its meaning. It is plain data. */
export type CaseLayout = Pick<Layout, "fields" | "stepsKey" | "sharedSteps" | "priorities">;

/** Writing any other key is answered with 200 and changes nothing. */
export function fieldsOfTemplate({ fields }: CaseLayout, template: number | null | undefined) {
  return fields.filter(({ templates }) => !templates || !template || templates.includes(template));
}
