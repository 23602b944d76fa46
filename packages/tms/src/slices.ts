/** For bulk work, whose statements pass through the serving process: more would hold up calls there. */
export const CASES_AT_ONCE = 125;

export function* slices<Item>(items: Item[], size: number): Generator<Item[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
