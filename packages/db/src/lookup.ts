import { UnderWay, type TenantDb } from "@proctor/contract";
import { Shuttle } from "./shuttle.ts";
import { statement } from "./statement.ts";

/**
 * A look-up of one row, for reading handles. What one project asks together goes in one
 * statement. `text` gets the keys as a JSON array in `$1`, and gives each row its key's `place`.
 */
export function sharedLookup<Row, Key extends object>(text: string) {
  const select = statement<Row & { place: number }, [keys: string]>(text);
  const shuttles = new UnderWay<string, Shuttle<Key, Row | undefined>>();

  function start(db: TenantDb, tenant: string) {
    const findAll = async (keys: Key[]) => {
      const placed = keys.map((key, place) => Object.assign({ place }, key));
      const rows: Row[] = [];
      for (const row of await select(db, JSON.stringify(placed))) rows[row.place] = row;
      return rows;
    };
    const shuttle = new Shuttle<Key, Row | undefined>(findAll, () => remove());
    const remove = shuttles.add(tenant, shuttle);
    return shuttle;
  }

  return (db: TenantDb, key: Key): Promise<Row | undefined> => {
    const tenant = db.tenant.projectId ?? db.tenant.orgId;
    return (shuttles.get(tenant) ?? start(db, tenant)).ask(key);
  };
}
