import { quote, type Project, type Transaction } from "@proctor/contract";
import { updateProjectSetting } from "@proctor/db";
import type { CaseContent, FieldValue } from "@proctor/db/cases";
import { splitList, type CaseRecord, type Where } from "@proctor/formats";
import {
  customField,
  MAX_FIELDS,
  vocabularySetting,
  type CustomField,
} from "../project/vocabulary.ts";
import type { Notices } from "./report.ts";

/** Priorities are spelled out in the schema of every tool that takes one. */
const MAX_PRIORITIES = 12;

/** Gives a name the spelling under which it is known, or was first met. */
function spellings(known: string[]) {
  const exact = new Set(known);
  const byLowerCase = new Map(known.map((name) => [name.toLowerCase(), name]));
  return (name: string): string => {
    if (exact.has(name)) return name;
    const spelling = byLowerCase.get(name.toLowerCase()) ?? name;
    byLowerCase.set(name.toLowerCase(), spelling);
    return spelling;
  };
}

/** Most formats hold only text. What does not fit the field's type stays text. */
function typed(value: FieldValue, field: CustomField | undefined): FieldValue {
  if (typeof value !== "string") return value;
  if (field?.type === "choices") return splitList(value).map((item) => item.trim());
  if (field?.type === "number" && String(Number(value)) === value) {
    return Number.isFinite(Number(value)) ? Number(value) : value;
  }
  if (field?.type === "boolean" && /^(true|false|yes|no)$/i.test(value)) {
    return /^(true|yes)$/i.test(value);
  }
  return value;
}

function fieldFor(name: string, value: FieldValue, options: string[] = []): CustomField {
  const field = { name, peopleOnly: true };
  if (Array.isArray(value)) {
    return { ...field, type: "choices", options: [...new Set([...options, ...value])] };
  }
  if (typeof value === "string") return { ...field, type: "text" };
  return { ...field, type: typeof value === "number" ? "number" : "boolean" };
}

/** Reads records in the project's own words, and adds the words that it lacks. */
export class GrowingVocabulary {
  readonly newPriorities: string[] = [];
  readonly newFields = new Map<string, CustomField>();
  readonly #priorities: Set<string>;
  readonly #fields: Map<string, CustomField>;
  readonly #spellPriority: (name: string) => string;
  readonly #spellField: (name: string) => string;
  readonly #leftOut = new Set<string>();

  constructor(
    project: Project,
    private readonly warnings: Notices,
  ) {
    const { priorities, fields } = vocabularySetting.of(project);
    this.#priorities = new Set(priorities);
    this.#fields = new Map(fields.map((field) => [field.name, field]));
    this.#spellPriority = spellings(priorities);
    this.#spellField = spellings([...this.#fields.keys()]);
  }

  translate(record: CaseRecord): CaseRecord {
    const given = record.fields ?? {};
    const fields = new Map<string, FieldValue>();
    for (const [written, value] of Object.entries(given)) {
      const spelling = this.#spellField(written);
      // Two columns may differ only in letter case, and neither may be lost.
      const name = Object.hasOwn(given, spelling) || fields.has(spelling) ? written : spelling;
      fields.set(name, typed(value, this.#fields.get(name)));
    }
    const priority = record.priority && this.#spellPriority(record.priority);
    return Object.assign({}, record, { priority, fields: Object.fromEntries(fields) });
  }

  learn({ priority, fields = {} }: CaseContent, where: Where): void {
    if (priority !== undefined && !this.#priorities.has(priority)) {
      if (this.#priorities.size < MAX_PRIORITIES && priority.trim()) {
        this.#priorities.add(priority);
        this.newPriorities.push(priority);
      } else {
        this.#leaveOut(`priority ${quote(priority)}`, where);
      }
    }
    for (const [name, value] of Object.entries(fields)) {
      if (!this.#fields.has(name)) this.#learnField(name, value, where);
    }
  }

  #learnField(name: string, value: FieldValue, where: Where): void {
    const known = this.newFields.get(name);
    if (known && !(known.options && Array.isArray(value))) return;
    const field = fieldFor(name, value, known?.options);
    const hasRoom = known !== undefined || this.#fields.size + this.newFields.size < MAX_FIELDS;
    if (hasRoom && customField.safeParse(field).success) this.newFields.set(name, field);
    else if (!known) this.#leaveOut(`field ${quote(name)}`, where);
  }

  #leaveOut(what: string, where: Where): void {
    if (this.#leftOut.has(what)) return;
    this.#leftOut.add(what);
    this.warnings.add(where, `Cases keep the ${what}, but it does not fit the project's list.`);
  }

  async save(db: Transaction): Promise<void> {
    if (this.newPriorities.length === 0 && this.newFields.size === 0) return;
    await updateProjectSetting(db, vocabularySetting, (current) => {
      const names = new Set(current.fields.map(({ name }) => name));
      const added = [...this.newFields.values()].filter(({ name }) => !names.has(name));
      return {
        ...current,
        priorities: [...new Set([...current.priorities, ...this.newPriorities])],
        fields: [...current.fields, ...added],
      };
    });
  }
}
