import type { Project } from "@proctor/contract";
import { htmlToText } from "@proctor/formats";

const RICH_TEXT = /^\s*<(?:p|div|ol|ul|table|h[1-6])[\s>]/i;
const SIGNATURE = /\[Proctor ([0-9a-f]{8} [\w/-]+)\] [^\n<]*/g;

/** Newer servers keep rich text as HTML, and older ones as Markdown, which stays as it is. */
export function plainText(value: unknown): string {
  if (typeof value !== "string") return "";
  return (RICH_TEXT.test(value) ? htmlToText(value) : value).replaceAll("\r\n", "\n").trim();
}

export const cut = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const dateOf = (seconds: number) => new Date(seconds * 1_000);

const tagOf = (project: Project) => project.id.slice(-8);

export const unsigned = (text: string) => text.replaceAll(SIGNATURE, "").trim();

/** A last line that credits people, and by which Proctor knows its own write again. */
export function signed(text: string, project: Project, subject: string, credit: string): string {
  const line = `[Proctor ${tagOf(project)} ${subject}] ${credit.replace(/[\n<[]/g, " ")}`;
  // A signature in the text itself would pass for another write.
  return `${unsigned(text).replaceAll("[Proctor ", "(Proctor ")}\n\n${line}`.trim();
}

/** What this project's signature on a text says that it is, such as `TC-12/3`. */
export function subjectOf(text: unknown, project: Project): string | undefined {
  if (typeof text !== "string") return undefined;
  const [tag, subject] = [...text.matchAll(SIGNATURE)].at(-1)?.[1]?.split(" ") ?? [];
  return tag === tagOf(project) ? subject : undefined;
}
