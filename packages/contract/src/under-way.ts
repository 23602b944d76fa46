/**
 * Calls in flight, by key. A long-lived `Map` leaves its outgrown tables in the old generation,
 * where they would keep each finished call alive until a full collection. These boxes are emptied.
 */
export class UnderWay<Key, Value> {
  readonly #boxes = new Map<Key, { value: Value | undefined }>();

  get size(): number {
    return this.#boxes.size;
  }

  get(key: Key): Value | undefined {
    return this.#boxes.get(key)?.value;
  }

  values(): Value[] {
    return [...this.#boxes.values()].flatMap(({ value }) => value ?? []);
  }

  /** Gives how to remove it, which leaves a later value under the same key alone. */
  add(key: Key, value: Value): () => void {
    const box: { value: Value | undefined } = { value };
    this.#boxes.set(key, box);
    return () => {
      box.value = undefined;
      if (this.#boxes.get(key) === box) this.#boxes.delete(key);
    };
  }
}
