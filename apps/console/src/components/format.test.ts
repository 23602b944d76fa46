import { expect, test } from "vitest";
import { jsonObjectIn } from "./format.ts";

test("a box for JSON gives an object, or an error that names the box", () => {
  expect([jsonObjectIn("Rules", " "), jsonObjectIn("Rules", '{"a": 1}')]).toEqual([{}, { a: 1 }]);
  for (const typed of ["{a: 1}", "null", "[]", "7"]) {
    expect(() => jsonObjectIn("Rules", typed)).toThrow(/^Rules: /);
  }
});
