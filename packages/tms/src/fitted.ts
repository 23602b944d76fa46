import type { Caller, OrgContext, OutputOf } from "@proctor/contract";

/** An MCP result holds its answer twice, and some clients drop what lies past 40 KB. */
const MOST_BYTES = 18_000;
/** Keys, times, addresses and digests are shorter than this. */
const LEAST_TEXT_BYTES = 128;
const LIST_SHARE = 4;
const CUT = "…[cut]";
/** Worth nothing in part. */
const NEVER_CUT = new Set(["cursor", "part", "urls", "shortened"]);

export const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));

export const isTooLongFor = ({ face }: Caller, answer: object) =>
  face === "mcp" && bytesOf(answer) > MOST_BYTES;

interface Layout<Name = string> {
  /** The list that keeps all its items, since a cursor or a replay goes on from its last. */
  page?: Name;
  /** Paths, such as `items.steps`, that have been fitted already. */
  whole?: string[];
}

/** Never longer than it was, which an output schema might forbid. */
function cutText(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(bytes));
  return read + CUT.length < text.length ? text.slice(0, read) + CUT : text;
}

/** The answer with no text of over `room` bytes, and no list of over a few times that. */
function shortenedTo(room: number, answer: object, { page, whole = [] }: Layout): object {
  const cutLists = new Set<string>();

  function firstOf<Item>(items: Item[], path: string, listRoom: number): Item[] {
    let bytes = 0;
    const end = items.findIndex((item) => (bytes += bytesOf(item)) > listRoom);
    if (end < 0) return items;
    cutLists.add(path);
    return items.slice(0, end);
  }

  function shorten(value: unknown, path: string, listRoom: number): unknown {
    if (whole.includes(path)) return value;
    if (typeof value === "string") return cutText(value, Math.max(room, LEAST_TEXT_BYTES));
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) {
      if (path === page) return value.map((item) => shorten(item, path, listRoom));
      // Or one item's own list could take the place of all the items.
      const items = value.map((item) => shorten(item, path, listRoom / 2));
      return firstOf(items, path, listRoom);
    }
    const entries = Object.entries<unknown>({ ...value }).map(([name, inner]) => {
      const below = path ? `${path}.${name}` : name;
      if (NEVER_CUT.has(name)) return [name, inner];
      // A case's custom fields are a list in all but form.
      if (name === "fields" && inner && !Array.isArray(inner)) {
        const fields = Object.entries(inner).map(([key, field]) => [
          key,
          shorten(field, below, listRoom / 2),
        ]);
        return [name, Object.fromEntries(firstOf(fields, below, listRoom))];
      }
      return [name, shorten(inner, below, listRoom)];
    });
    return Object.fromEntries(entries);
  }

  const short = shorten(answer, "", room * LIST_SHARE) as { shortened?: string };
  const notes = [
    short.shortened,
    `This answer was too long. A text that ends in "${CUT}" is not whole.`,
    cutLists.size > 0 && `These lists lack their last items: ${[...cutLists].join(", ")}.`,
    "The HTTP API and the proctor command give everything.",
  ];
  return { ...short, shortened: notes.filter(Boolean).join(" ") };
}

/**
 * For an operation whose answer can outgrow what MCP clients take. Its longest texts and lists are
 * then cut until it fits, and `shortened` says so. Other faces get the answer whole.
 */
export function fitted<O extends { run(context: OrgContext, input: unknown): Promise<object> }>(
  operation: O,
  layout: Layout<keyof OutputOf<O> & string> = {},
): O {
  return {
    ...operation,
    async run(context, input) {
      const answer = await operation.run(context, input);
      let short = answer;
      for (let room = 2 ** 14; room >= 1 && isTooLongFor(context.caller, short); room /= 2) {
        short = shortenedTo(room, answer, layout);
      }
      return short;
    },
  };
}
