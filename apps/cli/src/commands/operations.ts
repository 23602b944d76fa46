import { text } from "node:stream/consumers";
import type { ManifestEntry } from "@proctor/gateway";
import type { JsonSchema } from "@proctor/guard";
import type { Command } from "commander";
import { Client } from "../client.ts";
import { findCredentials } from "../credentials.ts";
import { UsageError } from "../errors.ts";
import { flagFor, kebabCase, parseJson } from "../flags.ts";
import { clearProgress, isRecord, print, showProgress } from "../output.ts";

async function wholeInput(command: Command, json: string | undefined): Promise<object> {
  if (json === undefined) return {};
  let input: unknown;
  try {
    input = parseJson(json === "-" ? await text(process.stdin) : json);
  } catch (error) {
    command.error(`--json: ${(error as Error).message}`);
  }
  if (!isRecord(input)) throw new UsageError("--json must be an object.");
  return input;
}

function addOperation(
  program: Command,
  { name, description, level, tier, toolset, personOnly, input }: ManifestEntry,
) {
  const command = program
    .command(kebabCase(name))
    .description(description)
    .helpGroup(`${toolset}:`);
  const flags = Object.entries(input.properties ?? {}).map(([field, schema]) => {
    const option = flagFor(field, schema as JsonSchema, input.required?.includes(field) ?? false);
    command.addOption(option);
    return { field, option };
  });
  command.option("--json <object>", "the whole input, or - to read it from standard input");

  command.action(async (options: Record<string, unknown> & { json?: string }) => {
    const given: Record<string, unknown> = { ...(await wholeInput(command, options.json)) };
    for (const { field, option } of flags) {
      const value = options[option.attributeName()];
      if (value !== undefined) given[field] = value;
      if (!(field in given) && options.json === undefined && input.required?.includes(field)) {
        throw new UsageError(`${option.long} is required. See proctor ${command.name()} --help.`);
      }
    }
    const needs = personOnly ? "person" : tier === "critical" ? "either" : "agent";
    const client = new Client(await findCredentials(needs));
    const call = async (input: object): Promise<object> => {
      const answer = await client.callByName(name, input, { level, onProgress: showProgress });
      const { cursor } = answer as { cursor?: string };
      // A part of a verification is no verdict, so it is followed to its end.
      return name === "verify_audit" && cursor ? call({ cursor, limit: given.limit }) : answer;
    };
    print(await call(given).finally(clearProgress));
  });
}

export function addOperationCommands(program: Command, manifest: ManifestEntry[]): void {
  // Otherwise the program would take a subcommand's --version as its own.
  program.enablePositionalOptions();
  for (const entry of manifest) addOperation(program, entry);
}
