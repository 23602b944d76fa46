/** A list with `entries` in it, or without them. */
export function toggled<T>(list: readonly T[], entries: readonly T[], isIn: boolean): T[] {
  const others = list.filter((entry) => !entries.includes(entry));
  return isIn ? [...others, ...entries] : others;
}

/** Operations take no list where a form has an empty one. */
export function ifAny<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}
