import { isRejection, testRail, type TestRailClient } from "@proctor/connectors";
import type { Step } from "@proctor/db/cases";
import { fieldsOfProject } from "./fields.ts";
import { Sections } from "./sections.ts";
import { plainText } from "./text.ts";

export const SINGLE_SUITE = 1;

/** For lists that an old server lacks, or that this account may not see. */
const orNone = <T>(list: Promise<T[]>) =>
  list.catch((error: unknown) => {
    if (isRejection(error)) return [];
    throw error;
  });

export function stepOf({ content, expected, additional_info }: testRail.Steps[number]): Step {
  const data = plainText(additional_info);
  return { action: plainText(content), expected: plainText(expected), ...(data && { data }) };
}

async function readSections(client: TestRailClient, project: number, suiteMode: number) {
  const sections = new Sections();
  for (const suite of await client.list(`get_suites/${project}`, testRail.suite)) {
    sections.addSuite(suite, suiteMode === SINGLE_SUITE || suite.name.toLowerCase() === "master");
    const filters = { suite_id: suite.id };
    sections.addSections(
      suite.id,
      await client.list(`get_sections/${project}`, testRail.section, filters),
    );
  }
  return sections;
}

async function readSharedSteps(client: TestRailClient, project: number) {
  const shared = new Map<number, { title: string; steps: Step[] }>();
  for (const listed of await orNone(
    client.list(`get_shared_steps/${project}`, testRail.sharedSteps),
  )) {
    const {
      id,
      title,
      custom_steps_separated: steps,
    } = listed.custom_steps_separated
      ? listed
      : await client.get(`get_shared_step/${listed.id}`, testRail.sharedSteps);
    shared.set(id, { title, steps: steps?.map(stepOf) ?? [] });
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
  const allFields = await client.list("get_case_fields", testRail.field);
  const priorities = await client.list("get_priorities", testRail.priority);
  return {
    project,
    suiteMode,
    users,
    milestones,
    fields: fieldsOfProject(allFields, project, types, { user: users, milestone: milestones }),
    priorities: priorities.toSorted((one, other) => one.priority - other.priority),
    templates: await orNone(client.list(`get_templates/${project}`, testRail.template)),
    statuses: await client.list("get_statuses", testRail.status),
    configGroups: await client.list(`get_configs/${project}`, testRail.configGroup),
    sharedSteps: await readSharedSteps(client, project),
    sections: await readSections(client, project, suiteMode),
  };
}

export type Layout = Awaited<ReturnType<typeof readLayout>>;

/** Writing any other key is answered with 200 and changes nothing. */
export function fieldsOfTemplate({ fields }: Layout, template: number | null | undefined) {
  return fields.filter(({ templates }) => !templates || !template || templates.includes(template));
}
