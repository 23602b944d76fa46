import { resolve } from "node:path";
import { LocalServers, parseEndpoint } from "@proctor/connectors";
import { z } from "zod";

export class BadSetting extends Error {}

const wholeNumber = (min: number, max: number) => {
  const error = `must be a whole number from ${min} to ${max}`;
  return z
    .string()
    .regex(/^\d+$/, error)
    .transform(Number)
    .pipe(z.number().min(min, error).max(max, error));
};

const commaList = z.string().transform((list) =>
  list
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean),
);

const secret = z.string().min(32, "must be 32 characters or more");
const httpUrl = z.url({ protocol: /^https?$/, error: "must be an http or https address" });

const environment = z.object({
  HOST: z.string().default("127.0.0.1"),
  PORT: wholeNumber(1, 65_535).default(4400),
  PROCTOR_URL: z
    .url({ protocol: /^https?$/, error: "must be an http or https address", abort: true })
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, "must have no path or query")
    .transform((url) => new URL(url).origin)
    .optional(),
  PROCTOR_DATA_DIR: z.string().default(".proctor"),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "must start with postgres://")
    .optional(),
  REDIS_URL: z
    .url({ protocol: /^rediss?$/, error: "must be a redis:// or rediss:// address" })
    .optional(),
  PROCTOR_REDIS_PREFIX: z.string().default("proctor:"),
  PROCTOR_SECRET: secret.optional(),
  PROCTOR_SECOND_SECRET: secret.optional(),
  PROCTOR_RATE_LIMIT: wholeNumber(1, 1_000_000_000).default(3_000),
  PROCTOR_OUTBOUND_ALLOW: commaList
    .transform((entries) => entries.map(parseEndpoint))
    .pipe(z.array(z.string("must list host:port pairs, such as wiki.internal:8080")))
    .default([]),
  PROCTOR_UPSTREAMS_FILE: z.string().optional(),
  PROCTOR_TRUSTED_PROXIES: commaList
    .pipe(
      z.array(
        z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], "must list addresses or CIDR ranges"),
      ),
    )
    .default([]),
  PROCTOR_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: "must be an smtp:// or smtps:// address" })
    .optional(),
  PROCTOR_MAIL_FROM: z.email("must be an e-mail address").optional(),
  PROCTOR_JOBS: z.enum(["on", "off"], "must be on or off").default("on"),
  PROCTOR_S3_URL: z
    .url({ protocol: /^https?$/, error: "must be the bucket's http or https address" })
    .regex(/^[^?#@]*$/, "must have no query and no credentials")
    .optional(),
  PROCTOR_S3_REGION: z.string().default("us-east-1"),
  PROCTOR_S3_ACCESS_KEY_ID: z.string().optional(),
  PROCTOR_S3_SECRET_ACCESS_KEY: z.string().optional(),
  PROCTOR_DRAIN_SECONDS: wholeNumber(0, 600).default(0),
  PROCTOR_METRICS_HOST: z.string().default("127.0.0.1"),
  PROCTOR_METRICS_PORT: wholeNumber(1, 65_535).optional(),
  OTEL_EXPORTER_OTLP_ENDPOINT: httpUrl
    .transform((base) => `${base.replace(/\/$/, "")}/v1/traces`)
    .optional(),
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: httpUrl.optional(),
  PROCTOR_LOG_LEVEL: z
    .enum(["silent", "error", "warn", "info"], "must be silent, error, warn or info")
    .default("warn"),
});

type Environment = z.output<typeof environment>;

export type Settings = ReturnType<typeof readSettings>;

function productionStores({ DATABASE_URL, REDIS_URL, PROCTOR_SECRET }: Environment) {
  if (!DATABASE_URL && !REDIS_URL) return undefined;
  if (!DATABASE_URL) throw new BadSetting("DATABASE_URL must be set when REDIS_URL is.");
  if (!REDIS_URL) throw new BadSetting("REDIS_URL must be set when DATABASE_URL is.");
  if (!PROCTOR_SECRET) throw new BadSetting("PROCTOR_SECRET must be set when DATABASE_URL is.");
  return { databaseUrl: DATABASE_URL, redisUrl: REDIS_URL };
}

function bucket(env: Environment) {
  const { PROCTOR_S3_URL: url, PROCTOR_S3_REGION: region } = env;
  const { PROCTOR_S3_ACCESS_KEY_ID: accessKeyId, PROCTOR_S3_SECRET_ACCESS_KEY: secretAccessKey } =
    env;
  if (!url && !accessKeyId && !secretAccessKey) return undefined;
  if (url && accessKeyId && secretAccessKey) return { url, region, accessKeyId, secretAccessKey };
  throw new BadSetting(
    "PROCTOR_S3_URL, PROCTOR_S3_ACCESS_KEY_ID and PROCTOR_S3_SECRET_ACCESS_KEY must be set together.",
  );
}

function localServersIn(file: string | undefined): LocalServers {
  try {
    return file === undefined ? new LocalServers() : LocalServers.read(file);
  } catch (error) {
    throw new BadSetting(`PROCTOR_UPSTREAMS_FILE cannot be used: ${(error as Error).message}.`);
  }
}

function mailSettings({ PROCTOR_SMTP_URL: url, PROCTOR_MAIL_FROM: from }: Environment) {
  if (!url) return undefined;
  if (!from) throw new BadSetting("PROCTOR_MAIL_FROM must be set when PROCTOR_SMTP_URL is.");
  return { url, from };
}

/** Messages name the setting and never repeat its value, which may hold a password. */
export function readSettings(variables: Record<string, string | undefined>) {
  const given = Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
  const parsed = environment.safeParse(given);
  if (!parsed.success) {
    const problems = parsed.error.issues.map(
      ({ path, message }) => `${String(path[0])} ${message}.`,
    );
    throw new BadSetting(problems.join("\n"));
  }
  const env = parsed.data;
  return {
    host: env.HOST,
    port: env.PORT,
    publicUrl: env.PROCTOR_URL ?? `http://127.0.0.1:${env.PORT}`,
    dataDir: resolve(env.PROCTOR_DATA_DIR),
    production: productionStores(env),
    bucket: bucket(env),
    redisPrefix: env.PROCTOR_REDIS_PREFIX,
    secret: env.PROCTOR_SECRET,
    secondSecret: env.PROCTOR_SECOND_SECRET,
    rateLimit: env.PROCTOR_RATE_LIMIT,
    outboundAllow: new Set(env.PROCTOR_OUTBOUND_ALLOW),
    localServers: localServersIn(env.PROCTOR_UPSTREAMS_FILE),
    trustedProxies: env.PROCTOR_TRUSTED_PROXIES,
    mail: mailSettings(env),
    runsJobs: env.PROCTOR_JOBS === "on",
    drainSeconds: env.PROCTOR_DRAIN_SECONDS,
    metrics: env.PROCTOR_METRICS_PORT
      ? { host: env.PROCTOR_METRICS_HOST, port: env.PROCTOR_METRICS_PORT }
      : undefined,
    tracesUrl: env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT ?? env.OTEL_EXPORTER_OTLP_ENDPOINT,
    logLevel: env.PROCTOR_LOG_LEVEL,
  };
}
