import { createHash } from "node:crypto";
import { SUITE_SEPARATOR, type CaseRecord, type FieldValue, type Step } from "../cases/record.ts";
import { fieldText } from "./testrail-csv.ts";

interface ExportedFile {
  /** A plain file name, safe on every system. */
  path: string;
  content: string;
}

/** The names of a case's two files. They follow from its id alone, so an edit replaces them. */
export function markdownPaths(id: string): { document: string; sidecar: string } {
  const isPlain = /^[A-Z][A-Z0-9]{0,40}-[A-Z0-9-]{1,40}$/.test(id);
  const digest = createHash("sha256").update(id).digest("hex").slice(0, 12);
  const stem = isPlain ? id : `${id.replace(/[^A-Za-z0-9]/g, "_").slice(0, 60)}-${digest}`;
  return { document: `${stem}.md`, sidecar: `${stem}.md.metadata.json` };
}

/** A case as a document and its metadata. `attributes` adds to the metadata: a version, a URL. */
export function writeMarkdown(
  record: CaseRecord & { id: string },
  attributes: Record<string, FieldValue> = {},
): [document: ExportedFile, sidecar: ExportedFile] {
  const { id, aliases, title, suite, priority, tags, requirements, fields = {} } = record;
  const metadataAttributes = {
    id,
    aliases,
    title,
    suite,
    suites: suite
      .split(SUITE_SEPARATOR)
      .map((_, depth, names) => names.slice(0, depth + 1).join(SUITE_SEPARATOR)),
    priority,
    tags,
    requirements,
    ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [`field_${name}`, value])),
    ...attributes,
  };
  const paths = markdownPaths(id);
  return [
    { path: paths.document, content: documentOf(record) },
    { path: paths.sidecar, content: `${JSON.stringify({ metadataAttributes }, null, 2)}\n` },
  ];
}

/** A case's text is often Markdown already and stays so, but HTML in it is shown, not run. */
const inert = (text: string) => text.trim().replace(/<(?=[a-z/!?])/gi, "&lt;");

const oneLine = (text: string) => inert(text).replace(/\s+/g, " ");

function documentOf(record: CaseRecord & { id: string }): string {
  const facts: [string, FieldValue | undefined][] = [
    ["Suite", record.suite],
    ["Priority", record.priority],
    ["Tags", record.tags],
    ["Requirements", record.requirements],
    ["Aliases", record.aliases],
    ...Object.entries(record.fields ?? {}),
  ];
  const blocks = [
    `# ${oneLine(`${record.id}: ${record.title}`)}`,
    facts
      .map(([name, value = ""]) => [oneLine(name), inert(fieldText(value))])
      .filter(([, text]) => text)
      .map(([name, text]) => `- ${name}: ${text?.replaceAll("\n", "\n  ")}`)
      .join("\n"),
    labelled("## Description\n\n", record.description),
    labelled("## Preconditions\n\n", record.preconditions),
    ...record.steps.flatMap(stepBlocks),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

const labelled = (label: string, text = "") => (text.trim() ? label + inert(text) : "");

const stepBlocks = ({ action, expected, data }: Step, index: number) => [
  `## Step ${index + 1}`,
  inert(action),
  labelled("### Data\n\n", data),
  labelled("### Expected\n\n", expected),
];
