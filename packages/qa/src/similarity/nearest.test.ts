import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  caseTerms,
  duplicateGroups,
  duplicateScore,
  lookupTerms,
  nearestCases,
} from "../checks.ts";

const test = (title, action, expected) => ({ title, steps: [{ action, expected }] });
const edited = (source, from, to) => JSON.parse(JSON.stringify(source).replaceAll(from, to));

const coupon = test(
  "Customer applies a coupon at checkout",
  "On Android, sign in as a customer, enable gift wrap, put 2 books in the cart and apply the coupon at checkout",
  "The discount is shown in the order summary",
);
const lock = test(
  "Lock an account from the people page",
  "Open the people page, choose an account and lock it",
  "The account row changes its badge",
);
const german = test(
  "Rechnung herunterladen",
  "Bestellung öffnen und Rechnung wählen",
  "Die Rechnung wird als PDF gespeichert",
);
const suite = [
  coupon,
  lock,
  german,
  test("Empty the cart", "Remove every book from the cart", "The cart says it is empty"),
  test("Search by author", "Type a name in the search field", "Books by the author are listed"),
  test("Track an order", "Open a shipped order", "The parcel's position is shown"),
];
const statistics = { caseCount: suite.length, casesWithTerm: new Map() };
for (const term of suite.flatMap((stored) => [...caseTerms(stored).terms.keys()])) {
  statistics.casesWithTerm.set(term, (statistics.casesWithTerm.get(term) ?? 0) + 1);
}
const nearest = (draft) => nearestCases(draft, suite, statistics);

describe("nearest cases", () => {
  it("flags a restatement in other words", () => {
    const found = nearest(
      test(
        "A coupon gives a discount during checkout",
        "Log in, add a book to the cart, go to checkout and enter a coupon",
        "The order summary displays the discount",
      ),
    );
    expect(found).toHaveLength(5);
    expect(found[0]).toMatchObject({ candidate: coupon, likelyDuplicate: true, nearCopy: false });
    expect(found.filter(({ likelyDuplicate }) => likelyDuplicate)).toHaveLength(1);
  });

  it("flags the same steps under a new title", () => {
    const [first] = nearest({ ...coupon, title: "Verify that promo vouchers work" });
    expect(first).toMatchObject({ candidate: coupon, likelyDuplicate: true, nearCopy: false });
  });

  it("marks a near-copy, which alone scores 1", () => {
    const [first] = nearest({ ...coupon, title: `${coupon.title.toUpperCase()}.` });
    expect(first).toEqual({ candidate: coupon, score: 1, nearCopy: true, likelyDuplicate: true });
  });

  it("flags nothing for a new subject", () => {
    const found = nearest(test("Print a gift card", "Open a gift card and print", "A PDF opens"));
    expect(found.some(({ likelyDuplicate }) => likelyDuplicate)).toBe(false);
  });

  it.each([
    [coupon, "Android", "iOS", "platform", '"ios" instead of "android"'],
    [coupon, "as a customer", "as a guest", "role", '"guest" instead of "customer"'],
    [coupon, "enable", "disable", "opposite", '"disable" instead of "enable"'],
    [coupon, "2 books", "-2 books", "value", '"-2" instead of "2"'],
    [coupon, "is shown", "is not shown", "outcome", expect.stringContaining("is not shown")],
    [coupon, "coupon", "stacked coupon", "condition", 'adds "stacked"'],
    [lock, /lock/gi, "unlock", "opposite", '"unlock" instead of "lock"'],
    [german, "wird", "wird nicht", "outcome", expect.stringContaining("nicht")],
  ])("says what differs in variant %#", (original, from, to, kind, summary) => {
    expect(nearest(edited(original, from, to))[0]).toMatchObject({
      candidate: original,
      nearCopy: false,
      likelyDuplicate: false,
      difference: { kind, summary },
    });
  });

  it("does not flag a short variant that borrows its title and actions", () => {
    const original = test(
      "A reset link can be used only once",
      "Follow the reset link, set a password, and follow it again",
      "The page says the link is spent",
    );
    const [first] = nearestCases(
      test(
        "A reset link expires overnight",
        "Wait overnight and follow the reset link",
        "The page says it is too old",
      ),
      [original],
      statistics,
    );
    expect(first).toMatchObject({ likelyDuplicate: false, difference: { kind: "condition" } });
  });

  it("flags a loose restatement that is alone on its subject", () => {
    const [first] = nearest(
      test("Parcel tracking", "View an order that is on its way", "A map has the parcel on it"),
    );
    expect(first).toMatchObject({ candidate: { title: "Track an order" }, likelyDuplicate: true });
  });

  it("does not flag a neighbour that shares the steps but not the purpose", () => {
    const accents = test(
      "Accents are ignored",
      "Search the shelf for Zola",
      "His novels are listed",
    );
    const paging = test(
      "Paging",
      "On the shelf, do a Zola search",
      "The list has ten of his novels",
    );
    const [first] = nearestCases(paging, [accents], statistics);
    expect(first.score).toBeGreaterThan(0.3);
    expect(first).toEqual({ ...first, likelyDuplicate: false, difference: undefined });
  });

  it("tells a test of failure from the case in which all goes well", () => {
    const [first] = nearest(
      test(
        "Checkout refuses a spent coupon",
        "Apply a used coupon at checkout",
        "The order summary is as it was",
      ),
    );
    expect(first).toMatchObject({
      candidate: coupon,
      likelyDuplicate: false,
      difference: { kind: "outcome", summary: 'adds "refuses"' },
    });
  });

  it("tells a case without something from the case with it", () => {
    const wrapped = test("Order with gift wrap", "Choose the options and order", "A receipt opens");
    const plain = test("Order without gift wrap", "Leave the options and buy", "A receipt opens");
    expect(nearestCases(plain, [wrapped], statistics)[0].difference).toEqual({
      kind: "opposite",
      summary: '"without gift" instead of "gift"',
    });
  });

  it("takes a variant of the nearest case for no repeat of the next nearest", () => {
    const draft = edited(coupon, "Android", "iOS");
    const anywhere = edited(edited(coupon, "On Android, sign", "Sign"), "books", "novels");
    const verdicts = (cases) =>
      nearestCases(draft, cases, statistics).map(({ likelyDuplicate }) => likelyDuplicate);
    expect(verdicts([anywhere])).toEqual([true]);
    expect(verdicts([coupon, anywhere])).toEqual([false, false]);
  });

  it("scores any text from 0 to 1, nearest first", () => {
    const anyCase = fc.tuple(fc.string(), fc.string(), fc.string()).map((parts) => test(...parts));
    fc.assert(
      fc.property(anyCase, fc.array(anyCase), (draft, others) => {
        const scores = nearestCases(draft, [...others, draft], statistics).map(
          ({ score }) => score,
        );
        expect(scores[0]).toBe(1);
        expect(scores.at(-1)).toBeGreaterThanOrEqual(0);
        expect(scores).toEqual(scores.toSorted((a, b) => b - a));
      }),
      { seed: 4 },
    );
  });
});

describe("terms to look up", () => {
  it("leaves out unknown terms, and common ones once the budget is spent", () => {
    const casesWithTerm = new Map([
      ["cart", 90_000],
      ["coupon", 40],
      ["book", 30_000],
    ]);
    const draft = test("cart coupon", "book zebra", "");
    const terms = lookupTerms(draft, { caseCount: 100_000, casesWithTerm });
    expect([...terms.keys()]).toEqual(["coupon", "book"]);
  });
});

describe("duplicates in a suite", () => {
  it("pairs a case with its clone, in either order", () => {
    const clone = { ...edited(coupon, "is shown", "appears"), title: `${coupon.title} (copy)` };
    expect(duplicateScore(coupon, clone, statistics)).toBeGreaterThan(0.8);
    expect(duplicateScore(clone, coupon, statistics)).toBe(
      duplicateScore(coupon, clone, statistics),
    );
  });

  it("pairs no variants and no strangers", () => {
    const retitled = { ...coupon, title: "Customer applies a voucher at checkout" };
    for (const other of [edited(coupon, "Android", "iOS"), retitled, lock]) {
      expect(duplicateScore(coupon, other, statistics)).toBeUndefined();
    }
  });

  it.each([
    ["Alerts: mail ON, push OFF", "Alerts: mail OFF, push ON", false],
    ["Switch from list view to grid", "Switch from grid to list view", false],
    ["Role of a stock manager", "Role of a stock user manager", false],
    ["Filter by price and colour", "Filter by colour and price", true],
    ["Gift card preview", "Preview: gift card", true],
  ])("with the same steps, takes %j and %j for twins: %s", (one, other, twins) => {
    const score = duplicateScore(
      { ...coupon, title: one },
      { ...coupon, title: other },
      statistics,
    );
    expect(score !== undefined).toBe(twins);
  });

  it("groups around a common twin and does not follow chains", () => {
    const pairs = ["ab", "ac", "ad", "de", "ef"].map((pair) => [...pair]);
    expect(duplicateGroups(pairs)).toEqual([
      ["a", "b", "c", "d"],
      ["e", "f"],
    ]);
  });
});
