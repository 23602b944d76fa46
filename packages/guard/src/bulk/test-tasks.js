// What bulk.test.ts has the bulk process do.
import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout as pause } from "node:timers/promises";
import { Refusal } from "@proctor/contract";
import { raiseOrgVersion, statement } from "@proctor/db";
import { projects } from "@proctor/db/identity";
import { performTasks } from "./perform.ts";

let streamsOpen = 0;

const tasks = {
  query: async ({ db }, { text, values = [] }) => statement(text)(db, ...values),
  projects: ({ db }) => db.select().from(projects),
  process: async () => ({ pid: process.pid, settings: Object.keys(process.env), streamsOpen }),
  pause: (_context, ms) => pause(ms),
  async report({ db, progress, changed, now }) {
    progress({ done: 1 });
    changed({ kind: "case", key: "TC-1" });
    raiseOrgVersion(db);
    return now;
  },
  async refuse() {
    throw new Refusal("version_conflict", "Read it again.", { details: { currentVersion: 2 } });
  },
  async untilCancelled({ signal, progress }) {
    progress({ done: 0 });
    if (!signal().aborted) await once(signal(), "abort");
    return "cancelled";
  },
  uncopiable: async () => () => {},
  async lines(_context, { count, fails }) {
    function* lines() {
      for (let line = 0; line < count; line++) yield `é ${line}\n`;
      if (fails) throw new Error("No more lines");
    }
    streamsOpen += 1;
    return Readable.from(lines()).on("close", () => (streamsOpen -= 1));
  },
};

performTasks(Object.entries(tasks).map(([name, run]) => ({ name, run })));
