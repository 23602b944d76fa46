import { statement } from "@proctor/db";
import type { StoredSource } from "@proctor/guard";
import { trustSetting } from "./trust.ts";

const findImported = statement<unknown, [numbers: number[]]>(
  "select from case_versions where case_number = any($1) and source = 'import' limit 1",
);

/** An answer counts as holding a case's text whenever it names the case. */
export const importedText: StoredSource = {
  name: "imported text",
  isUntrustedIn: (project) => trustSetting.of(project).untrustedImports,
  async isIn(db, answer) {
    const keys = JSON.stringify(answer).matchAll(/TC-(\d{1,9})/g);
    const numbers = Array.from(keys, ([, digits]) => Number(digits));
    return numbers.length > 0 && (await findImported(db, numbers)).length > 0;
  },
};
