import { describe, expect, it } from "vitest";
import { editDistance, editKind, suggestVagueWords } from "../checks.ts";

const expecting = (expected) => ({ title: "Pay", steps: [{ action: "Press Pay", expected }] });
const review = (before, after) => ({ draft: expecting(before), promoted: expecting(after) });

describe("a reviewer's edit", () => {
  it("is measured in words", () => {
    expect(editDistance(review("A receipt opens", "A receipt opens"))).toEqual({
      words: 0,
      share: 0,
    });
    expect(editDistance(review("A receipt opens", "A PDF invoice opens"))).toEqual({
      words: 2,
      share: 2 / 7,
    });
    expect(editDistance(review("用户修改密码", "用户修改地址")).words).toBe(1);
  });

  it("is measured in a case of 300,000 words that changes at both ends", () => {
    const middle = "the row opens ".repeat(100_000);
    expect(editDistance(review(`First ${middle} last`, `One ${middle} two three`)).words).toBe(3);
  });

  it.each([
    ["A receipt opens", "A receipt opens", "none"],
    ["a receipt  opens", "A receipt opens.", "mechanical"],
    ["1. Verify that the receipt opens correctly", "Receipt opens", "mechanical"],
    ["The total is 1", "The total is -1", "substantive"],
    ["A receipt opens", "No receipt opens", "substantive"],
    ["It works correctly", "A receipt opens", "substantive"],
  ])("from %j to %j is %s", (before, after, kind) => {
    expect(editKind(review(before, after))).toBe(kind);
  });

  it("is mechanical when it strikes out one of the project's words", () => {
    const struck = review("A receipt opens neatly", "A receipt opens");
    expect(editKind(struck)).toBe("substantive");
    expect(editKind(struck, { vagueWords: ["Neatly"] })).toBe("mechanical");
  });
});

describe("removed words", () => {
  it("leave out inflections, numbers and quoted text", () => {
    const edit = review('The 2 receipts open neatly with "Thanks"', "A receipt opens");
    expect(suggestVagueWords([edit, edit, edit]).map(({ word }) => word)).toEqual(["neatly"]);
  });

  it("are suggested when reviewers keep removing them", () => {
    const reviews = [
      ...Array(3).fill(review("A slick receipt opens", "An invoice opens")),
      ...Array(4).fill(review("A receipt opens", "A receipt opens")),
      review("A lovely receipt", "A receipt"),
    ];
    expect(suggestVagueWords(reviews)).toEqual([{ word: "slick", removed: 3, used: 3 }]);
    expect(suggestVagueWords(reviews, { vagueWords: ["Slick"] })).toEqual([]);
  });
});
