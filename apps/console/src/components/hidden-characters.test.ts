import { expect, test } from "vitest";
import { revealed, revealedInProse } from "./hidden-characters.ts";

test.each([
  ["pay\u{e0041}", "pay\\u{e0041}"],
  ["\u202eyap", "\\u{202e}yap"],
  ["a\u200db\ue000", "a\\u{200d}b\\u{e000}"],
])("what a person cannot see in %j is spelled out", (text, shown) => {
  expect([revealed(text), revealedInProse(text)]).toEqual([shown, shown]);
});

test("prose keeps the joiners of emoji and of Persian, but no run of them", () => {
  const ordinary = "⚠\ufe0f ❤\ufe0f\u200d🔥 می\u200cشود";
  expect(revealedInProse(ordinary)).toBe(ordinary);
  expect(revealedInProse("⚠\ufe0f\ufe0f\u200c")).toBe("⚠\ufe0f\\u{fe0f}\\u{200c}");
});
