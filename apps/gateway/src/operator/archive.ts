import { once } from "node:events";
import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { Refusal } from "@proctor/contract";
import { linesOf } from "@proctor/contract/lines";

/** The system's and zlib's errors are about the file. Any other is not ours to explain. */
function explain(file: string, error: unknown): unknown {
  const { errno, message } = error as NodeJS.ErrnoException;
  return errno === undefined ? error : new Refusal("invalid_input", `${file}: ${message}.`);
}

/** Valid inside JSON as they are, but some readers of lines, Node's among them, split at them. */
const escapeSeparators = (json: string) =>
  json.replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");

async function* textOf(batches: AsyncIterable<string[]>) {
  for await (const lines of batches) yield `${escapeSeparators(lines.join("\n"))}\n`;
}

/**
 * Gzipped JSON Lines that only their owner can read. `fill` runs once the file is open, and the
 * name appears once it is whole.
 */
export async function createArchive(
  file: string,
  fill: (write: (batches: AsyncIterable<string[]>) => Promise<void>) => Promise<void>,
): Promise<void> {
  if (existsSync(file)) throw new Refusal("duplicate", `${file} exists. Give a new name.`);
  const unfinished = `${file}.${process.pid}.partial`;
  const output = createWriteStream(unfinished, { flags: "wx", mode: 0o600, flush: true });
  try {
    await once(output, "open");
    await fill((batches) => pipeline(textOf(batches), createGzip({ level: 3 }), output));
    await rename(unfinished, file);
  } catch (error) {
    output.destroy();
    await rm(unfinished, { force: true });
    throw explain(file, error);
  }
}

export async function* readArchive(file: string): AsyncGenerator<unknown> {
  const input = createGunzip();
  // A failure ends `input` too, and reaches the reader from there.
  pipeline(createReadStream(file), input).catch(() => {});
  try {
    for await (const line of linesOf(input.setEncoding("utf8"))) yield JSON.parse(line);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw explain(file, error);
    throw new Refusal("invalid_input", `${file} is not a Proctor backup.`);
  } finally {
    input.destroy();
  }
}
