import type { Actor } from "@proctor/testkit";

/** The verdict on an org's whole audit log, however many calls it takes. */
export async function verifyLog(auditor: Actor) {
  let answer = await auditor.call("verify_audit", {});
  while (answer.cursor) answer = await auditor.call("verify_audit", { cursor: answer.cursor });
  return answer;
}
