import type { Checkpoint } from "@proctor/db/audit-chain";
import { stringify } from "csv-stringify/sync";
import type { SealedEvent } from "./chain-check.ts";
import { ocsfText } from "./ocsf.ts";
import type { AuditRecord } from "./record.ts";

type Present = Required<Pick<SealedEvent, "sequence" | "hash" | "record">>;

/** One event's text. `checkpoint` comes with the last event that it seals. */
type Writer = (event: Present, org: string, checkpoint?: Checkpoint) => string;

const parse = (record: string) => JSON.parse(record) as AuditRecord;

const COLUMNS =
  "sequence id time project person grant grantLabel session conversation client ip face server tool " +
  "tier outcome code replayed durationMs arguments returned changed redactions intent hash";
const columns = COLUMNS.split(" ");
const csvOptions = {
  columns,
  escape_formulas: true,
  record_delimiter: "windows",
  quoted_match: /[\r\n]/,
  cast: { boolean: String },
} as const;

/** With a byte order mark, without which spreadsheets misread UTF-8. */
export const CSV_HEADER = `\uFEFF${columns.join(",")}\r\n`;

export const checkpointLine = (checkpoint: Checkpoint) => `${JSON.stringify({ checkpoint })}\n`;

const ocsf: Writer = ({ sequence, hash, record }, org, checkpoint) =>
  ocsfText(parse(record), { org, sequence, hash, checkpoint });

const eventWriters = {
  jsonl: ({ sequence, hash, record }, _org, checkpoint) =>
    `{"sequence":${sequence},"hash":"${hash}","event":${record}}\n${checkpoint ? checkpointLine(checkpoint) : ""}`,
  ocsf: (...event) => `${ocsf(...event)}\n`,
  /** OCSF in the envelope of Splunk's HTTP Event Collector. */
  splunk(event, org, checkpoint) {
    const time = Date.parse(parse(event.record).time) / 1_000;
    return `{"time":${time},"source":"proctor","sourcetype":"_json","event":${ocsf(event, org, checkpoint)}}\n`;
  },
} satisfies Record<string, Writer>;

type Page = { checkpoint: Checkpoint; events: SealedEvent[] }[];

const isPresent = (event: SealedEvent): event is Present => event.record !== undefined;

/** A page at once, since setting the writer up costs more than a row does. */
export function csvRows(page: Page): string {
  const present = page.flatMap(({ events }) => events.filter(isPresent));
  const rows = present.map(({ sequence, hash, record }) => {
    const { grant, ...event } = parse(record);
    return Object.assign(event, { sequence, hash, grant: grant?.id, grantLabel: grant?.label });
  });
  return stringify(rows, csvOptions);
}

/** The text of each event in a page that is there to be written. */
export function writePage(
  page: Page,
  format: keyof typeof eventWriters,
  { withCheckpoints }: { withCheckpoints: boolean },
): { sequence: number; text: string }[] {
  const write: Writer = eventWriters[format];
  return page.flatMap(({ checkpoint, events }) => {
    const present = events.filter(isPresent);
    return present.map((event, index) => {
      const closing = withCheckpoints && index === present.length - 1 ? checkpoint : undefined;
      return { sequence: event.sequence, text: write(event, checkpoint.org, closing) };
    });
  });
}
