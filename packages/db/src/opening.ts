import type { Queryable } from "@proctor/contract";

const ONLY_READS = /^\s*select\b/i;

/**
 * A transaction whose opening statement is still on its way. Were that to fail, what follows would
 * run with no tenant. So only plain reads travel with it, and no answer counts before its own.
 */
export function behindOpening(connection: Queryable, opened: Promise<unknown>): Queryable {
  let state: "reading" | "holding" | "open" = "reading";
  const open = opened.then(() => (state = "open"));
  open.catch(() => {});
  return {
    query(config, values) {
      if (state === "open") return connection.query(config, values);
      if (state === "reading" && ONLY_READS.test(config.text)) {
        return Promise.all([open, connection.query(config, values)]).then(([, result]) => result);
      }
      state = "holding";
      return opened.then(() => connection.query(config, values));
    },
  };
}
