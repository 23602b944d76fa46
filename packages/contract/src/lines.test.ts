import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { linesOf } from "./lines.ts";

test("only a line feed ends a line, wherever the chunks end", async () => {
  const chunks = Readable.from(['"a\u2028', 'b\u2029"\n1', "2\n", "3"]);
  expect(await Readable.from(linesOf(chunks)).toArray()).toEqual(['"a\u2028b\u2029"', "12", "3"]);
});
