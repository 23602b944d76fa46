import { writeFile } from "node:fs/promises";
import type { RunOptions } from "../commands/upload-results.ts";
import { findCredentials } from "../credentials.ts";
import { fileProblem, Refused, UsageError } from "../errors.ts";
import { kebabCase } from "../flags.ts";
import { clearProgress, plain, print } from "../output.ts";
import { k6Script, loadPlan, withLoadTest, type LoadPlan } from "./load-test.ts";
import { record } from "./record.ts";
import { whenAskedToEnd } from "./run-command.ts";
import { runTests, type TestCommand } from "./run-tests.ts";
import { Secrets } from "./secrets.ts";

export interface ExecOptions extends RunOptions {
  results?: string[];
  artifacts?: string[];
  timeout?: number;
  upload: boolean;
  load?: string;
  url?: string[];
  users?: number;
  seconds?: number;
  p95?: number;
  errorRate?: number;
  script?: string;
}

function planOf(given: Record<string, unknown>): LoadPlan {
  const parsed = loadPlan.safeParse(given);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0]);
  const flag = { shape: "load", urls: "url" }[field] ?? kebabCase(field);
  const problem = given[field] === undefined ? "a load test needs it" : issue?.message;
  throw new UsageError(`--${flag}: ${problem}.`);
}

async function runAndRecord(tests: Omit<TestCommand, "signal">, destination?: RunOptions) {
  // Before the tests, so that a missing login does not waste them.
  const tokens = destination ? [(await findCredentials()).token] : [];
  const secrets = new Secrets(process.env, tokens);
  const tested = await runTests({ ...tests, signal: whenAskedToEnd(), isAttended: true }, secrets);
  const { exitCode, counts, problems } = tested;
  for (const problem of problems) console.error(plain(problem));
  process.exitCode = exitCode || (problems.length > 0 ? 1 : 0);
  try {
    const recorded = destination && (await record(tested, destination, secrets));
    print({ exitCode, counts, ...recorded, problems });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    console.error(plain(`The results were not recorded. ${error.code}: ${error.message}`));
    process.exitCode ||= 1;
  } finally {
    clearProgress();
  }
}

export async function exec(command: string[], options: ExecOptions): Promise<void> {
  const { load, url, users, seconds, p95, errorRate, script, ...others } = options;
  const { results = [], artifacts = [], timeout, upload, ...run } = others;
  const destination = upload ? run : undefined;
  const ofLoad = { shape: load, urls: url, users, seconds, p95, errorRate };
  const shared = { artifacts, timeoutSeconds: timeout };

  if ([script, ...Object.values(ofLoad)].every((value) => value === undefined)) {
    if (command.length === 0) throw new UsageError("Give a command after --, or --load.");
    return runAndRecord({ ...shared, command, results, cwd: process.cwd() }, destination);
  }
  if (command.length + results.length + artifacts.length > 0) {
    throw new UsageError("A load test runs k6 itself: give no command, --results or --artifacts.");
  }
  const plan = planOf(ofLoad);
  if (script === undefined) {
    return withLoadTest(plan, (k6) => runAndRecord({ ...shared, ...k6 }, destination));
  }
  await writeFile(script, k6Script(plan), { flag: "wx" }).catch(fileProblem(script));
  print({ script });
}
