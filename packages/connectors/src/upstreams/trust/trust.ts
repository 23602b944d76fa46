import { defineOperation, defineSetting } from "@proctor/contract";
import { updateProjectSetting } from "@proctor/db";
import { z } from "zod";
import { hostList } from "./hosts.ts";

export const trust = z.object({ testHosts: z.array(z.string()), untrustedImports: z.boolean() });

export const trustSetting = defineSetting(
  "trust",
  z.object({
    /** What is sent to the browser's own machine has not gone anywhere. */
    testHosts: z.array(z.string()).default(["localhost", "127.0.0.1"]),
    untrustedImports: z.boolean().default(true),
  }),
);

export const setTrust = defineOperation({
  name: "set_trust",
  description: "List the hosts that agents test, and say whether imported cases are untrusted.",
  tier: "contained",
  toolset: "upstreams",
  role: "lead",
  input: z
    .strictObject({
      testHosts: hostList.describe("Visiting these is not sending data out"),
      untrustedImports: z.boolean().describe("Reading an imported case marks the session"),
    })
    .partial(),
  output: trust,
  async run({ db, project, changed }, input) {
    changed({ kind: "trust", key: project.key });
    return updateProjectSetting(db, trustSetting, (current) => ({ ...current, ...input }));
  },
});
