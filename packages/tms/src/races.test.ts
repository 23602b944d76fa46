// Two people's changes at once. Each is tried many times, since only some orders show a fault.
import { newTenant, stepsOf } from "@proctor/testkit";
import { besideTestRail } from "@proctor/testkit/testrail";
import { expect, test } from "vitest";

const TRIES = 20;

test("a change to a release's description does not take back its shipping", async () => {
  const { lead } = await newTenant();
  for (let round = 0; round < TRIES; round++) {
    const { key } = await lead.call("create_release", { name: `Release ${round}` });
    await Promise.all([
      lead.call("update_release", { key, released: true }),
      lead.call("update_release", { key, description: "Faster" }),
    ]);
  }
  const { releases } = await lead.call("list_releases");
  expect(releases.filter(({ releasedAt, description }) => !releasedAt || !description)).toEqual([]);
});

test("a change to a sync's schedule does not switch pushing back on", async () => {
  const { lead, connect } = await besideTestRail();
  await connect();
  for (let round = 0; round < TRIES; round++) {
    await lead.call("update_testrail", { push: true });
    await Promise.all([
      lead.call("update_testrail", { push: false }),
      lead.call("update_testrail", { everyMinutes: 10 + round }),
    ]);
    expect((await lead.call("get_testrail")).connection.push).toBe(false);
  }
});

test("a case written while its suite is renamed does not bring the old name back", async () => {
  const { lead } = await newTenant();
  for (let round = 0; round < TRIES; round++) {
    const { key, path } = await lead.call("create_suite", { path: `Old ${round}` });
    await Promise.all([
      lead.call("move_suite", { suite: path, path: `New ${round}` }),
      lead.call("create_case", { suite: key, title: "Pay", steps: stepsOf(1) }),
    ]);
  }
  const { suites } = await lead.call("list_suites");
  expect(suites.filter(({ cases }) => cases !== 1)).toEqual([]);
});
