import { ciReports } from "@proctor/db/ci";
import { defineTask, type TaskContext } from "@proctor/guard";
import { areSmall } from "../uploads/store.ts";
import { openReport, type ReportFile } from "./files.ts";
import { createMatcher } from "./matching.ts";
import { storeTests } from "./store-tests.ts";

export type Report = typeof ciReports.$inferSelect;

interface Arrival {
  run: number;
  files: ReportFile[];
  shard: string | undefined;
  configuration: string;
  /** All that the run already has. */
  earlier: Report[];
}

/** Gives the cases that the files' tests match, and how many earlier failures they dropped. */
export const storeReports = defineTask({
  name: "store_reports",
  isSmall: ({ files }: Arrival) => areSmall(files),
  async run({ db, author, now, progress }: TaskContext, arrival: Arrival) {
    const { run, files, shard, configuration, earlier } = arrival;
    const match = await createMatcher(db);
    const matched = new Set<number>();
    let dropped = 0;
    const ofShard = earlier.filter(
      (was) => was.shard === shard && was.configuration === configuration,
    );
    for (const [index, file] of files.entries()) {
      const { name, digest } = file;
      const number = earlier.length + index + 1;
      const report = { run, number, digest, name, shard, configuration };
      await db.insert(ciReports).values({ ...report, ...author, createdAt: now });
      const retries = ofShard.filter((was) => was.name === name).map((was) => was.number);
      const place = { run, report: number, retries };
      dropped += await storeTests(db, openReport(db, file), place, match, matched);
      progress({ done: index + 1, total: files.length, message: name });
    }
    return { matched: [...matched], dropped };
  },
});
