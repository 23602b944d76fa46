import { defineOperation, quote, Refusal, text, timestamp } from "@proctor/contract";
import { onlyRow, postgresError, takeNumbers } from "@proctor/db";
import { releases } from "@proctor/db/runs";
import { eq, sql } from "drizzle-orm";
import { z } from "zod";
import { releaseKeys, releaseReference, resolveRelease, type Release } from "./lookup.ts";

export const releaseOutput = z.object({
  key: z.string(),
  name: z.string(),
  description: z.string().optional(),
  dueOn: z.string().optional(),
  releasedAt: timestamp.optional(),
});

export function describeRelease(release: Release): z.output<typeof releaseOutput> {
  return {
    key: releaseKeys.format(release.number),
    name: release.name,
    description: release.description ?? undefined,
    dueOn: release.dueOn ?? undefined,
    releasedAt: release.releasedAt?.toISOString(),
  };
}

const name = text(200).refine((given) => !releaseKeys.parse(given), "cannot look like a key");
const description = text(5_000);
const dueOn = z.iso.date().refine((day) => day >= "1971", "must be in 1971 or later");

async function withUniqueName(write: PromiseLike<Release[]>, wanted = ""): Promise<Release> {
  try {
    return onlyRow(await write);
  } catch (error) {
    if (postgresError(error)?.constraint !== "releases_name") throw error;
    throw new Refusal("duplicate", `name: there is already a release called ${quote(wanted)}.`);
  }
}

export const createRelease = defineOperation({
  name: "create_release",
  description: "Add a release, which runs can then name.",
  tier: "contained",
  role: "lead",
  toolset: "releases",
  input: z.strictObject({ name, description: description.optional(), dueOn: dueOn.optional() }),
  output: releaseOutput,
  async run({ db, now, changed }, input) {
    const number = await takeNumbers(db, "release");
    const insert = db.insert(releases).values({ ...input, number, createdAt: now });
    changed({ kind: "release_created", key: releaseKeys.format(number) });
    return describeRelease(await withUniqueName(insert.returning(), input.name));
  },
});

export const updateRelease = defineOperation({
  name: "update_release",
  description: "Rename a release, change its description or date, or mark it as released.",
  tier: "contained",
  role: "lead",
  toolset: "releases",
  input: z.strictObject({
    key: releaseReference,
    name: name.optional(),
    description: description.nullish(),
    dueOn: dueOn.nullish(),
    released: z.boolean().optional(),
  }),
  output: releaseOutput,
  async run({ db, now, changed }, { key, released, ...fields }) {
    const { number } = await resolveRelease(db, key);
    // Decided on the row as it is updated, since another call may change it first.
    const releasedAt =
      released === false ? null : sql`coalesce(released_at, ${released ? now : null})`;
    const update = db
      .update(releases)
      .set({ ...fields, releasedAt })
      .where(eq(releases.number, number));
    changed({ kind: "release_updated", key: releaseKeys.format(number) });
    return describeRelease(await withUniqueName(update.returning(), fields.name));
  },
});
