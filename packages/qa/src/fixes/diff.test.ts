import { createPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyChange, readDiff } from "../fixes.ts";

const edit = (path) => `--- a/${path}\n+++ b/${path}\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n`;
const git = (lines) => `diff --git a/x b/x\n${lines}\n--- /dev/null\n+++ b/x\n@@ -0,0 +1 @@\n+y\n`;
const apply = (diff, text) => applyChange(readDiff(diff)[0], text);

test.each([
  [edit("../x"), /not a plain path/],
  [edit("src/../../x"), /not a plain path/],
  [edit("/x"), /not a plain path/],
  [edit("C:/x"), /not a plain path/],
  [edit("..\\x"), /not a plain path/],
  [edit("sub/.GIT/hooks/pre-commit"), /inside \.git/],
  [git("new file mode 120000"), /not modes, links/],
  [git("old mode 100644\nnew mode 100755"), /not modes, links/],
  ["diff --git a/x b/y\nrename from x\nrename to y\n", /rename/],
  [edit("x") + edit("X"), /twice/],
  [edit("x").replace("+2", "+2 \u202e//"), /U\+202E/],
  [edit("x").replace("+2", "+evil\rgood"), /U\+000D/],
  [edit("x").replace("-1,2", "-1,9"), /malformed/],
  ["Change two to 2", /unified diff/],
])("refuses diff %#", (diff, why) => {
  expect(() => readDiff(diff)).toThrow(why);
});

test("keeps a file's line ends and byte order mark, and refuses other content", () => {
  expect(apply(edit("x"), "\uFEFFone\r\ntwo\r\n")).toBe("\uFEFFone\r\n2\r\n");
  expect(() => apply(edit("x"), "one\nthree\n")).toThrow(/not as the diff expects/);
  expect(() => apply(git("new file mode 100644"), "mine\n")).toThrow(/not as the diff expects/);
  const removal = "--- a/x\n+++ /dev/null\n@@ -1 +0,0 @@\n-y\n";
  expect(apply(removal, "y\n")).toBeUndefined();
  expect(() => apply(removal, "y\nmy own work\n")).toThrow(/not as the diff expects/);
});

test("a change gives the text that it was made from, once however often it is applied", () => {
  const text = fc
    .subarray([..."abcdefghijklmnop"], { minLength: 1 })
    .map((lines) => `${lines.join("\n")}\n`);
  const property = fc.property(text, text, (before, after) => {
    fc.pre(before !== after);
    const diff = createPatch("x", before, after);
    expect(apply(diff, before)).toBe(after);
    expect(apply(diff, after)).toBe(after);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test.each([
  ["a changed line", "limit = 1\n", "limit = 2\n"],
  ["an added line", "", "check()\n"],
  ["a removed line", "log()\n", ""],
])("of two blocks that read alike, only the one that the diff names gets %s", (_, old, fresh) => {
  const block = (line) => `a\nb\nc\nd\n${line}e\nf\ng\nh\n`;
  for (const other of [old, fresh]) {
    const [before, after] = [old, fresh].map((line) => block(line) + block(other));
    const diff = createPatch("x", before, after);
    expect(apply(diff, before)).toBe(after);
    expect(apply(diff, after)).toBe(after);
  }
});
