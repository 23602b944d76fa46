import { createPublicKey, type KeyObject } from "node:crypto";
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { InvalidArgumentError, Option, type Command } from "commander";
import { Client } from "../client.ts";
import { findCredentials } from "../credentials.ts";
import { download } from "../download.ts";
import { fileProblem } from "../errors.ts";
import { print } from "../output.ts";

function publicKey(text: string): KeyObject {
  try {
    return createPublicKey({ key: Buffer.from(text, "base64"), format: "der", type: "spki" });
  } catch {
    throw new InvalidArgumentError("Give the publicKey that get-audit-status prints.");
  }
}

export function addAuditCommands(program: Command): void {
  const command = (name: string) => program.command(name).helpGroup("audit:");

  command("download-audit")
    .description("Write the org's audit log to standard output, oldest first.")
    .addOption(new Option("--format <name>").choices(["jsonl", "csv", "ocsf"]).default("jsonl"))
    .option("--since <time>", "only events from this date or time on")
    .option("--until <time>", "only events before this date or time")
    .action(async (input: { format: "jsonl" | "csv" | "ocsf"; since?: string; until?: string }) => {
      const client = new Client(await findCredentials());
      const { url } = await client.call("export_audit", input, { level: "org" });
      await download(client, url, (body) => pipeline(body, process.stdout, { end: false }));
    });

  command("check-audit")
    .description("Verify an exported audit log offline. Exits with 1 if it fails.")
    .argument("<file>")
    .requiredOption("--public-key <base64>", "from get-audit-status", publicKey)
    .action(async (file: string, options: { publicKey: KeyObject }) => {
      const { checkExport } = await import("@proctor/guard");
      const text = createReadStream(file, "utf8");
      const verdict = await checkExport(text, options.publicKey).catch(fileProblem(file));
      print(verdict);
      if (!verdict.ok) process.exitCode = 1;
    });
}
