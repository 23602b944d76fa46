/** A posting in bytes: the document's number (4), the term's frequency (1), its length (2). */
export const ENTRY_BYTES = 7;
/** Documents to a row. A write rewrites one row for each of its terms, so rows stay small. */
export const BLOCK_SIZE = 2048;

/** Three numbers for each entry, in the order above: an import holds too many for objects. */
export type Entries = number[];

export const bytesOf = (entries: Entries) => (entries.length / 3) * ENTRY_BYTES;

/** Gives where they end. */
export function packEntries(entries: Entries, packed: Buffer, start: number): number {
  let at = start;
  for (let index = 0; index < entries.length; index += 3) {
    at = packed.writeUInt32LE(entries[index] ?? 0, at);
    at = packed.writeUInt8(entries[index + 1] ?? 0, at);
    at = packed.writeUInt16LE(entries[index + 2] ?? 0, at);
  }
  return at;
}

export function withoutEntries(packed: Buffer, numbers: ReadonlySet<number>): Buffer {
  const stretches = [];
  let start = 0;
  for (let at = 0; at < packed.length; at += ENTRY_BYTES) {
    if (!numbers.has(packed.readUInt32LE(at))) continue;
    stretches.push(packed.subarray(start, at));
    start = at + ENTRY_BYTES;
  }
  return Buffer.concat([...stretches, packed.subarray(start)]);
}

/** Reads packed entries by their place, without making an object for each. */
export class EntryReader {
  readonly count: number;
  readonly #view: DataView;

  constructor(packed: Buffer) {
    this.count = packed.byteLength / ENTRY_BYTES;
    this.#view = new DataView(packed.buffer, packed.byteOffset, packed.byteLength);
  }

  number(place: number): number {
    return this.#view.getUint32(place * ENTRY_BYTES, true);
  }

  frequency(place: number): number {
    return this.#view.getUint8(place * ENTRY_BYTES + 4);
  }

  length(place: number): number {
    return this.#view.getUint16(place * ENTRY_BYTES + 5, true);
  }
}
