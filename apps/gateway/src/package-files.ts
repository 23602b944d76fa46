import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** This code runs from source in tests and from `dist/` otherwise, at different depths. */
function findRoot(folder: string): string {
  if (existsSync(join(folder, "migrations"))) return folder;
  if (dirname(folder) === folder) throw new Error("Proctor's migrations folder is missing");
  return findRoot(dirname(folder));
}

export const packageRoot = findRoot(dirname(fileURLToPath(import.meta.url)));

export const migrationsFolder = join(packageRoot, "migrations");

/** The built script, even when this code runs from source. */
export const bulkScript = join(packageRoot, "dist/bulk-process.js");

export const { version } = JSON.parse(readFileSync(join(packageRoot, "package.json"), "utf8")) as {
  version: string;
};
