/** A request's body that stands for its input's `data`. Wherever input is compared, it is that base64. */
export class RawBytes {
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  static of(data: RawBytes | string): Buffer {
    return typeof data === "string" ? Buffer.from(data, "base64") : data.#bytes;
  }

  toJSON(): string {
    return this.#bytes.toString("base64");
  }
}
