import { readFile } from "node:fs/promises";
import { z } from "zod";
import { fileProblem, UsageError } from "../errors.ts";
import { loadPlan } from "../exec/load-test.ts";

const DEFAULT_FILE = "proctor-probe.json";

const named = <Value extends z.ZodType>(value: Value) =>
  z
    .record(z.string().regex(/^[a-z][a-z0-9_]{0,29}$/), value, {
      error: ({ code }) =>
        code === "invalid_key" ? "use up to 30 lower-case letters, digits or _" : undefined,
    })
    .default({});

/** The file is meant to be committed, so it names the variable that holds a credential. */
const variable = z.string().transform((name, context) => {
  const value = process.env[name];
  if (!value) context.addIssue({ code: "custom", message: `the variable ${name} is not set` });
  return value ?? "";
});

const parameter = z
  .strictObject({
    description: z.string().optional(),
    flag: z.string().startsWith("-").optional(),
    values: z.array(z.string()).min(1).optional(),
    path: z.literal(true).optional(),
  })
  .refine(({ flag, values, path }) => flag ?? values ?? path, "give flag, values or path");

const command = z
  .strictObject({
    description: z.string().optional(),
    run: z.array(z.string()).min(1).optional(),
    load: loadPlan.optional(),
    parameters: named(parameter),
    results: z.array(z.string()).default([]),
    artifacts: z.array(z.string()).default([]),
    timeoutSeconds: z.int().min(1).max(86_400).optional(),
    upload: z.boolean().default(false),
  })
  .refine(({ run, load }) => !run !== !load, "give run or load")
  .refine(
    ({ load, parameters, results, artifacts }) =>
      !load || Object.keys(parameters).length + results.length + artifacts.length === 0,
    "a load test takes no parameters, results or artifacts",
  );

export const writeMethods = ["POST", "PUT", "PATCH", "DELETE"] as const;

const api = z.strictObject({
  url: z
    .url({ protocol: /^https?$/ })
    .refine((url) => !/[?#@]/.test(url), "give no query, fragment or password"),
  writes: z.array(z.enum(writeMethods)).default([]),
  headersFrom: z.record(z.string().regex(/^[\w-]+$/), variable).default({}),
});

const database = z
  .strictObject({
    urlFrom: variable
      .refine((url) => /^(?:$|(?:postgres(?:ql)?|mysql):\/\/)/.test(url), {
        error: "its value must start with postgres:// or mysql://",
      })
      .optional(),
    sqlite: z.string().optional(),
    showRows: z.boolean().default(false),
  })
  .refine(({ urlFrom, sqlite }) => (urlFrom === undefined) !== !sqlite, "give urlFrom or sqlite");

const config = z.strictObject({
  commands: named(command),
  apis: named(api),
  databases: named(database),
});

export type Config = z.output<typeof config>;
export type ListedCommand = z.output<typeof command>;
export type ListedApi = z.output<typeof api>;
export type ListedDatabase = z.output<typeof database>;

/** Read once, so that a later change to the checkout widens nothing. */
export async function readConfig(given: string | undefined): Promise<Config> {
  const file = given ?? DEFAULT_FILE;
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) =>
    given === undefined && error.code === "ENOENT" ? Buffer.from("{}") : fileProblem(file)(error),
  );
  try {
    return config.parse(JSON.parse(new TextDecoder().decode(bytes)));
  } catch (error) {
    const why = error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
    throw new UsageError(`${file}: ${why}`);
  }
}
