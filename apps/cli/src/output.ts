import type { Progress } from "@proctor/contract";

const MAX_CELL = 60;

/** Stored text must not be able to move the cursor or retitle the terminal. */
export function plain(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function inline(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (Array.isArray(value)) return value.map(inline).join(", ");
  if (!isRecord(value)) return String(value);
  return Object.entries(value)
    .map(([name, member]) => `${name} ${inline(member)}`)
    .join(", ");
}

function cell(value: unknown): string {
  const text = inline(value).replace(/\s+/g, " ");
  return text.length > MAX_CELL ? `${text.slice(0, MAX_CELL - 1)}…` : text;
}

function table(rows: Record<string, unknown>[]): string[] {
  const columns = [...new Set(rows.flatMap(Object.keys))].filter((name) =>
    rows.some((row) => cell(row[name])),
  );
  const lines = [
    columns.map((name) => name.toUpperCase()),
    ...rows.map((row) => columns.map((name) => cell(row[name]))),
  ];
  const widths = columns.map((_, index) =>
    lines.reduce((widest, line) => Math.max(widest, line[index]?.length ?? 0), 0),
  );
  return lines.map((line) =>
    line
      .map((text, index) => text.padEnd(widths[index] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

export function forTerminal(answer: object): string {
  const lines = Object.entries(answer).flatMap(([name, value]: [string, unknown]) => {
    const isTable = Array.isArray(value) && value.length > 0 && value.every(isRecord);
    return isTable
      ? [`${name}:`, ...table(value).map((line) => `  ${line}`)]
      : `${name}: ${inline(value)}`;
  });
  return plain(lines.join("\n"));
}

export function print(answer: object): void {
  console.log(process.stdout.isTTY ? forTerminal(answer) : JSON.stringify(answer, null, 2));
}

/** One line that rewrites itself on a terminal, and a line each time in a log. */
export function showProgress({ done, total, message = "Working" }: Progress): void {
  const line = plain(`${message}: ${done}${total === undefined ? "" : ` of ${total}`}`);
  process.stderr.write(process.stderr.isTTY ? `\x1b[K${line}\r` : `${line}\n`);
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write("\x1b[K");
}
