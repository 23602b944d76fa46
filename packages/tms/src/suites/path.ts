import { keyFormat } from "@proctor/contract";
import { z } from "zod";

export const suiteKeys = keyFormat("S");
export const SEPARATOR = " > ";
const MAX_DEPTH = 20;

/** A path or a key, as an input. */
export const suiteReference = z.string().max(600);

export function suitePathProblem(path: string): string | undefined {
  const names = path.split(SEPARATOR);
  if (path.length > 600) return "a path has at most 600 characters";
  if (names.length > MAX_DEPTH) return `suites nest at most ${MAX_DEPTH} deep`;
  if (names.some((name) => name === "" || name !== name.trim() || /^>\s|\s>$|\n/.test(name))) {
    return `write names joined by "${SEPARATOR}", none blank or with space around it`;
  }
  if (suiteKeys.parse(names[0] ?? "") !== undefined) return "a name cannot look like a suite key";
  return undefined;
}

/** The path of a suite that may not exist yet. */
export const suitePath = suiteReference.superRefine((path, context) => {
  const message = suitePathProblem(path);
  if (message) context.addIssue({ code: "custom", message });
});

/** From the top down, ending with the path itself. */
export function lineage(path: string): string[] {
  const names = path.split(SEPARATOR);
  return names.map((_, index) => names.slice(0, index + 1).join(SEPARATOR));
}

export function topOf(path: string): string {
  const end = path.indexOf(SEPARATOR);
  return end < 0 ? path : path.slice(0, end);
}

export function parentPath(path: string): string | undefined {
  return lineage(path).at(-2);
}

export function isWithin(path: string, ancestor: string): boolean {
  return path === ancestor || path.startsWith(ancestor + SEPARATOR);
}
