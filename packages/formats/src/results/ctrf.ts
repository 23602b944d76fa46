import { z } from "zod";
import { joinLines } from "../cases/assemble.ts";
import { SUITE_SEPARATOR } from "../cases/record.ts";
import { FormatError } from "../input/format-error.ts";
import { jsonValues } from "../input/json.ts";
import { parseShape } from "../input/shape.ts";
import type { InputFile } from "../input/text.ts";
import { caseReferences, isCaseProperty } from "./references.ts";
import type { ReportedTest } from "./result.ts";

const text = z.string().nullish();
const texts = z
  .union([z.array(z.string()), z.string().transform((one) => [one])])
  .nullish()
  .transform((all) => all ?? []);
const properties = z.record(z.string(), z.unknown()).nullish();

const ctrfTest = z.object({
  name: z.string(),
  status: z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(["passed", "failed", "skipped", "pending", "other"])),
  duration: z.coerce.number().nullish(),
  suite: texts,
  filePath: text,
  browser: text,
  device: text,
  parameters: properties,
  flaky: z.boolean().nullish(),
  retries: z.coerce.number().nullish(),
  retryAttempts: z.array(z.object({ status: text, message: text, trace: text })).nullish(),
  message: text,
  trace: text,
  stdout: texts,
  stderr: texts,
  tags: texts,
  testId: text,
  labels: properties,
  extra: properties,
});

export async function* readCtrf(file: InputFile): AsyncGenerator<ReportedTest> {
  let isCtrf = false;
  const onList = (name: unknown, depth: number) => (isCtrf ||= name === "tests" && depth === 2);
  for await (const { value, where } of jsonValues(file, ["$.results.tests.*"], onList)) {
    const test = parseShape(ctrfTest, value, where);
    const status = test.status === "pending" || test.status === "other" ? "skipped" : test.status;
    const failedAttempt = test.retryAttempts?.find((attempt) => attempt.status === "failed");
    const declared = Object.entries({ ...test.extra, ...test.labels }).flatMap(([name, ids]) =>
      isCaseProperty(name) ? [ids].flat().filter(isScalar).map(String) : [],
    );
    const parameters = Object.entries(test.parameters ?? {})
      .map(([name, inner]) => `${name}=${isScalar(inner) ? inner : JSON.stringify(inner)}`)
      .sort();
    yield {
      where,
      suite: test.suite.join(SUITE_SEPARATOR),
      className: test.filePath ?? undefined,
      name: test.name,
      variant: [test.browser, test.device, ...parameters].filter(Boolean).join(", "),
      status,
      reportedAs: status === test.status ? undefined : test.status,
      flaky: status === "passed" && Boolean(test.flaky || failedAttempt || test.retries),
      durationMs: test.duration ?? undefined,
      message: test.message ?? failedAttempt?.message ?? undefined,
      stack: test.trace ?? failedAttempt?.trace ?? undefined,
      output: joinLines(test.stdout.join("\n"), test.stderr.join("\n")),
      references: caseReferences(declared, [test.name, test.tags.join(" "), test.testId ?? ""]),
    };
  }
  if (!isCtrf) {
    throw new FormatError({ file: file.name }, "This JSON is not CTRF: it has no results.tests.");
  }
}

const isScalar = (value: unknown) => typeof value === "string" || typeof value === "number";
