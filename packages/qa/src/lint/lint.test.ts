import { describe, expect, it } from "vitest";
import { lintCase, lintEdit, refusalText } from "../checks.ts";

const expecting = (...results) => ({
  steps: results.map((expected) => ({ action: "Press Pay", expected })),
});
const vagueness = (expected, options) =>
  lintCase(expecting(expected), options).find(({ rule }) => rule === "vague_expected")?.severity;
const brief = (findings) => findings.map(({ step, rule, severity }) => [step, rule, severity]);

describe("vague expected results", () => {
  it.each([
    "Works as expected",
    "It works.",
    "OK",
    "Success",
    "Done",
    "N/A",
    "???",
    "Everything looks good",
    "No issues",
    "The system behaves correctly",
    "The system responds appropriately",
    "Verify that the page is displayed **properly**",
    "The operation completes successfully",
    "Checkout should work fine on mobile",
    'The "Pay" button works as intended',
    "1. Works correctly\n2. Result is as expected",
    "User sees the expected result",
    "Step 1 completes successfully",
    "Step completed",
    "Results are valid",
    "Works as before",
    "No issues were encountered",
    "No regressions",
  ])("refuses %j", (expected) => expect(vagueness(expected)).toBe("error"));

  it.each([
    "The invoice is rendered correctly",
    "An appropriate error is shown",
    "Time-outs are handled gracefully",
    "The dashboard loads quickly",
    "Check the totals",
    "The link works",
    "Success is displayed",
    "Works fine in Chrome 120",
    "Works fine. No errors.",
    "The migration completes without errors",
    "Same as above",
    "Icons render properly.\n\n**Note**: they are smaller in compact mode. Zoom in to see them.",
    "The menu renders properly\nNo console errors occur",
  ])("warns of %j", (expected) => expect(vagueness(expected)).toBe("warning"));

  it.each([
    'The banner reads "Saved successfully"',
    "The tooltip says 'Works as expected'",
    "```\nOK\n```",
    "200 OK",
    "The dialog closes.\nNote: this works fine without a mouse.",
    "0",
    "The order is saved successfully",
    "The order is saved as expected",
    "A success message is displayed",
    "The OK button is disabled",
    "The user is verified",
    "The task is done",
    "The old password no longer works",
    "No issue is created",
    "Nothing happens",
    "The icon is right of the name",
    "Sorting works correctly: the cheapest book comes first",
    "The total is calculated correctly as 42.50",
    "The total is correctly rounded to two decimals",
    "The list is sorted correctly by date",
    "The field is marked as required",
    "The response is ok",
    "An error names the appropriate permissions",
    "No errors",
    "Die Bestellung erscheint in der Liste",
    "Le message de confirmation s'affiche",
    "Заказ появляется в списке",
    "注文が一覧に表示される",
    "✅",
  ])("accepts %j", (expected) => expect(lintCase(expecting(expected))).toEqual([]));

  it("applies a project's words in any language, whole and outside quotes", () => {
    const options = { vagueWords: ["wie erwartet", "正常", "neat", "(", ""] };
    expect(vagueness("Läuft wie erwartet", options)).toBe("error");
    expect(vagueness("页面正常", options)).toBe("error");
    expect(vagueness("A neat list of 3 rows", options)).toBe("warning");
    expect(vagueness('The label "neat" is beneath the photo', options)).toBeUndefined();
  });
});

describe("a case", () => {
  it("is refused with each step at fault and how to mend it", () => {
    const text = refusalText(lintCase(expecting("A receipt opens", "Works fine", "OK")));
    expect(text.split("\n")).toEqual([
      expect.stringMatching(/^Step 2: .*"works fine".*Say what the tester sees/),
      expect.stringMatching(/^Step 3: /),
    ]);
  });

  it("may leave a result out, but not all of them", () => {
    expect(refusalText(lintCase(expecting("", "A receipt opens")))).toBeUndefined();
    expect(brief(lintCase(expecting(" ")))).toEqual([
      [1, "missing_expected", "warning"],
      [null, "no_observable_step", "error"],
    ]);
    expect(brief(lintCase(expecting()))).toEqual([[null, "no_observable_step", "error"]]);
  });

  it("meets the project's minimum length, which allows for dense scripts", () => {
    const findings = lintCase(expecting("A tick", "显示订单编号"), { minExpectedLength: 15 });
    expect(brief(findings)).toEqual([[1, "short_expected", "error"]]);
  });

  it.each([
    ["missing_action", " ", "A receipt opens"],
    ["uncertain_expected", "Pay", "A receipt might open"],
    ["expected_repeats_action", "Open the cart", "Open the cart."],
    ["placeholder", "Pay with card TBD", "A receipt opens"],
    ["crowded_step", "1. a\n2. b\n3. c\n4. d\n5. e\n6\\. f", "A receipt opens"],
  ])("gets the warning %s", (rule, action, expected) => {
    expect(brief(lintCase({ steps: [{ action, expected }] }))).toEqual([[1, rule, "warning"]]);
  });
});

describe("an edit", () => {
  it("answers only for the faults that it brings in", () => {
    const before = expecting("Works fine", "A receipt opens");
    expect(lintEdit(before, expecting("The cart opens", "Works fine"))).toEqual([]);
    expect(brief(lintEdit(before, expecting("Works fine", "Works fine")))).toEqual([
      [2, "vague_expected", "error"],
      [null, "no_observable_step", "error"],
    ]);
  });
});
