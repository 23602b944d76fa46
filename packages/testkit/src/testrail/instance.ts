// The data of a TestRail instance with one project, as its API shows it.

export interface Row {
  id: number;
  [key: string]: unknown;
}

export const PROJECT = 7;
export const TEXT_TEMPLATE = 1;
export const STEPS_TEMPLATE = 2;

function field(
  id: number,
  type: number,
  name: string,
  label: string,
  templates?: number[],
  project?: number,
) {
  // Servers give either of these for a field of every project.
  const context = { is_global: !project, project_ids: project ? [project] : id % 2 ? null : "" };
  const options = { is_required: false, items: "0, Any\n1, Chrome\n2, Firefox" };
  return {
    id,
    is_active: true,
    type_id: type,
    name,
    system_name: `custom_${name}`,
    label,
    description: null,
    configs: [{ context, options, id: `config-${id}` }],
    display_order: id,
    include_all: !templates,
    template_ids: templates ?? [],
  };
}

const caseFields = [
  field(1, 3, "preconds", "Preconditions", [TEXT_TEMPLATE, STEPS_TEMPLATE]),
  field(2, 3, "steps", "Steps", [TEXT_TEMPLATE]),
  field(3, 3, "expected", "Expected Result", [TEXT_TEMPLATE]),
  field(4, 10, "steps_separated", "Steps", [STEPS_TEMPLATE]),
  field(5, 6, "browser", "Browser", undefined, PROJECT),
  field(6, 1, "ward", "Ward", undefined, PROJECT + 1),
];

export const resultFields = [
  field(11, 11, "step_results", "Steps", [STEPS_TEMPLATE]),
  field(12, 6, "browser", "Browser"),
  field(13, 5, "reviewed", "Reviewed"),
];

export const statuses = ["Passed", "Blocked", "Untested", "Retest", "Failed", "Parked"].map(
  (label, index) => ({
    id: index + 1,
    name: label.toLowerCase(),
    label,
    is_system: index < 5,
    is_untested: label === "Untested",
    is_final: ["Passed", "Blocked", "Failed"].includes(label),
  }),
);

export const priorities = ["Low", "Medium", "High", "Critical", "Showstopper"].map(
  (name, index) => ({
    id: index + 1,
    name,
    short_name: name,
    priority: index + 1,
    is_default: name === "Medium",
  }),
);

export const caseTypes = [
  { id: 1, name: "Regression", is_default: false },
  { id: 2, name: "Other", is_default: true },
];

export const templates = [
  { id: TEXT_TEMPLATE, name: "Test Case (Text)", is_default: true },
  { id: STEPS_TEMPLATE, name: "Test Case (Steps)", is_default: false },
];

export const users = [
  { id: 1, name: "Admin", email: "Admin@example.com", is_active: true },
  { id: 2, name: "Contractor", email: "contractor@example.com", is_active: true },
];

export const configGroups = [
  {
    id: 1,
    name: "Browsers",
    project_id: PROJECT,
    configs: [{ id: 1, name: "Firefox", group_id: 1 }],
  },
];

export class Instance {
  readonly caseFields = structuredClone(caseFields);
  readonly suites: Row[] = [];
  readonly sections: Row[] = [];
  readonly cases: Row[] = [];
  readonly sharedSteps: Row[] = [];
  readonly milestones: Row[] = [];
  readonly plans: Row[] = [];
  readonly runs: Row[] = [];
  readonly tests: Row[] = [];
  readonly results: Row[] = [];
  readonly attachments: (Row & { owner: string; bytes: Buffer })[] = [];
  #lastId = 100;

  constructor(readonly clock: () => Date) {}

  get now(): number {
    return Math.floor(this.clock().getTime() / 1_000);
  }

  add(rows: Row[], fields: object): Row {
    const row = { id: ++this.#lastId, ...fields };
    rows.push(row);
    return row;
  }

  addSuite(name: string): Row {
    return this.add(this.suites, { name, project_id: PROJECT, is_master: name === "Master" });
  }

  addSection(suite: Row, name: string, parent?: Row): Row {
    return this.add(this.sections, { suite_id: suite.id, name, parent_id: parent?.id ?? null });
  }

  addCase(section: Row, fields: Record<string, unknown>): Row {
    const made = this.add(this.cases, {
      section_id: section.id,
      suite_id: section.suite_id,
      template_id: fields.template_id ?? STEPS_TEMPLATE,
      type_id: 2,
      priority_id: 2,
      milestone_id: null,
      refs: null,
      estimate: null,
      created_by: 1,
      created_on: this.now,
      custom_preconds: null,
      custom_steps: null,
      custom_expected: null,
    });
    return this.updateCase(made, fields);
  }

  /** As TestRail does, it ignores a custom field that the case's template lacks. */
  updateCase(row: Row, fields: object): Row {
    const isKept = ([key]: [string, unknown]) =>
      !key.startsWith("custom_") ||
      this.caseFields.some(
        (one) =>
          one.system_name === key &&
          (one.include_all || one.template_ids.includes(Number(row.template_id))),
      );
    return Object.assign(row, Object.fromEntries(Object.entries(fields).filter(isKept)), {
      updated_on: this.now,
    });
  }

  addRun(cases: Row[], fields: object): Row {
    const run = this.add(this.runs, {
      suite_id: cases[0]?.suite_id,
      description: null,
      milestone_id: null,
      plan_id: null,
      config: null,
      config_ids: [],
      is_completed: false,
      completed_on: null,
      created_on: this.now,
      created_by: 1,
      ...fields,
    });
    for (const { id } of cases) this.add(this.tests, { run_id: run.id, case_id: id });
    return run;
  }

  testOf(run: Row, caseId: unknown): Row | undefined {
    return this.tests.find((test) => test.run_id === run.id && test.case_id === caseId);
  }

  addResult(run: Row, { case_id: caseId, ...fields }: Record<string, unknown>): Row {
    const blank = { status_id: null, comment: null, version: null, elapsed: null, defects: null };
    const test = this.testOf(run, caseId);
    return this.add(this.results, {
      ...blank,
      test_id: test?.id,
      created_by: 1,
      created_on: this.now,
      ...fields,
    });
  }

  resultsOf(run: Row): Row[] {
    const tests = new Set(this.tests.filter((test) => test.run_id === run.id).map(({ id }) => id));
    return this.results.filter((result) => tests.has(Number(result.test_id)));
  }

  /** `owner` is such as `case/12` or `plan_entry/12/entry-13`. */
  addAttachment(owner: string, name: string, content: string, fields: object = {}): Row {
    const bytes = Buffer.from(content);
    return this.add(this.attachments, { owner, name, bytes, size: bytes.length, ...fields });
  }
}
