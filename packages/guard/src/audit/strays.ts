import type { TenantDb } from "@proctor/contract";
import { onlyRow, statement } from "@proctor/db";
import type { ChainProblem } from "./chain-check.ts";

const surplus = statement<{ count: number }>(`
  select ((select count(*) from audit_events)
    - (select coalesce(sum(cardinality(ids)), 0) from audit_unsealed)
    - (select coalesce(sum(cardinality(event_ids)), 0) from audit_checkpoints))::int as count`);

const firstStray = statement<{ id: string }>(`
  select id from audit_events except select unnest(ids) from audit_unsealed
  except select unnest(event_ids) from audit_checkpoints order by id limit 1`);

/** Events that were slipped in past the sealer, or whose checkpoint was taken away. */
export async function findStrays(db: TenantDb): Promise<ChainProblem | undefined> {
  const { count } = onlyRow(await surplus(db));
  if (count <= 0) return undefined;
  const event = (await firstStray(db))[0]?.id;
  const message = `Events outside the chain: ${count}, of which the first is ${event}.`;
  return { kind: "unsealed", event, message };
}
