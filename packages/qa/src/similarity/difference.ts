import { excerpt } from "../text/excerpt.ts";
import { ALTERNATIVES, readAlternatives, type Alternatives } from "./contrasts.ts";
import { borrowedPhrasing, sharedPhrasing } from "./likeness.ts";
import { contradiction, failureOnlyIn } from "./polarity.ts";
import { meaningsOf, type Profile } from "./profile.ts";
import { swappedPhrases } from "./reversal.ts";

/** Why a draft tests something other than a case that resembles it. */
export interface Difference {
  kind: "platform" | "role" | "opposite" | "value" | "outcome" | "condition";
  /** Such as `"android" instead of "ios"`, with the draft's side first. */
  summary: string;
}

/**
 * Above this much shared phrasing, one case was written from the other, so every change is meant.
 * Below it the words differ anyway, and only the titles and the outcomes are evidence.
 */
const REUSED_WORDING = 0.33;
/** In a short case, a borrowed title or borrowed actions show the same with less shared overall. */
const PARTLY_REUSED = { wording: 0.2, title: 0.25, actions: 0.5 };

const KINDS = ["platform", "role", "opposite"] as const;
const LISTS = KINDS.flatMap((kind) =>
  readAlternatives(ALTERNATIVES[kind]).map((alternatives) => ({ kind, alternatives })),
);
const NEGATING_PREFIXES = ["un", "dis", "de", "non", "in"];
const VALUE =
  /(?:[<>≤≥]=?|!=|==) ?|(?<![\p{L}\p{N}#.])[-−]?\d+(?:[.,:]\d+)*|(?<!\S)["“`][^"”`\n]{1,40}["”`]/gu;
const STEP_REFERENCE = /\b(?:steps?|on|after) #?\d{1,2}(?=[.,:)])/gi;
const WITHOUT = /\bwithout (.+)/i;
const LACK = /\b(?:without|not?|missing|empty|blank)\b|n['’]t\b|\b(?:un|non)-?[a-z]{4}/i;
const TITLE_FILLER = new Set(
  meaningsOf(
    "verify test case user can able when using via correctly successfully work copy clone",
  ),
);

/** The first sign that a draft is a variant of another case and not a repeat of it. */
export function differenceBetween(draft: Profile, other: Profile): Difference | undefined {
  const reused = reusesWording(draft, other);
  return (
    otherAlternative(draft, other, reused) ??
    negatedWord(draft, other) ??
    otherDirection(draft, other) ??
    otherOutcome(draft, other, reused) ??
    otherPath(draft, other) ??
    otherValue(draft, other, reused) ??
    withAndWithout(draft, other) ??
    (reused ? otherCondition(draft, other) : undefined)
  );
}

function reusesWording(draft: Profile, other: Profile): boolean {
  const shared = sharedPhrasing(draft, other);
  const borrows = (part: "title" | "actions") =>
    borrowedPhrasing(draft[part], other[part]) >= PARTLY_REUSED[part];
  return (
    shared >= REUSED_WORDING ||
    (shared >= PARTLY_REUSED.wording && (borrows("title") || borrows("actions")))
  );
}

function insteadOf(kind: Difference["kind"], ours: string, theirs: string): Difference {
  return { kind, summary: `${excerpt(ours)} instead of ${excerpt(theirs)}` };
}

function wordIn(profile: Profile, meaning: string): string {
  return profile.wordFor.get(meaning) ?? meaning;
}

/** A word from the list that our side uses while theirs uses neither it nor its equals. */
function onlyOurs(list: Alternatives, ours: ReadonlySet<string>, theirs: ReadonlySet<string>) {
  const isOurs = (meaning: string) => ours.has(meaning);
  return list
    .find((equals) => equals.some(isOurs) && !equals.some((meaning) => theirs.has(meaning)))
    ?.find(isOurs);
}

function otherAlternative(draft: Profile, other: Profile, reused: boolean): Difference | undefined {
  const views = [(profile: Profile) => profile.title.meanings];
  if (reused) {
    views.push(
      ({ setting, actions }) => [...setting.meanings, ...actions.meanings],
      ({ outcomes }) => outcomes.meanings,
    );
  }
  for (const view of views) {
    const ourSide = new Set(view(draft));
    const theirSide = new Set(view(other));
    for (const { kind, alternatives } of LISTS) {
      const ours = onlyOurs(alternatives, ourSide, theirSide);
      const theirs = ours && onlyOurs(alternatives, theirSide, ourSide);
      if (ours && theirs) return insteadOf(kind, wordIn(draft, ours), wordIn(other, theirs));
    }
  }
  return undefined;
}

/** "unlock" against "lock", for any word. */
function negatedWord(draft: Profile, other: Profile): Difference | undefined {
  const negates = (word: string, root: string, rootCase: Profile) =>
    !rootCase.counts.has(word) && NEGATING_PREFIXES.some((prefix) => word === prefix + root);
  for (const ours of draft.title.meanings) {
    const theirs = other.title.meanings.find(
      (meaning) => negates(ours, meaning, other) || negates(meaning, ours, draft),
    );
    if (theirs) return insteadOf("opposite", wordIn(draft, ours), wordIn(other, theirs));
  }
  return undefined;
}

function otherDirection(draft: Profile, other: Profile): Difference | undefined {
  const phrases = swappedPhrases(draft.title.text, other.title.text);
  return phrases && insteadOf("opposite", ...phrases);
}

/** Reworded titles often say one thing both ways: "charges once", "does not charge twice". */
function otherOutcome(draft: Profile, other: Profile, reused: boolean): Difference | undefined {
  const claims =
    contradiction(draft.outcomes, other.outcomes) ??
    (reused ? contradiction(draft.title, other.title) : undefined);
  return claims && insteadOf("outcome", ...claims);
}

/** One tests a failure, and in the other everything goes well. */
function otherPath(draft: Profile, other: Profile): Difference | undefined {
  const ours = failureOnlyIn(draft, other);
  if (ours) return { kind: "outcome", summary: `adds ${excerpt(ours)}` };
  const theirs = failureOnlyIn(other, draft);
  return theirs ? { kind: "outcome", summary: `leaves out ${excerpt(theirs)}` } : undefined;
}

/** Numbers, comparisons and quoted values. Authors make up their own, so they need reused wording. */
function otherValue(draft: Profile, other: Profile, reused: boolean): Difference | undefined {
  const parts = reused
    ? (["title", "setting", "actions", "outcomes"] as const)
    : ["title" as const];
  for (const part of parts) {
    const ourValues = valuesIn(draft[part].text);
    const theirValues = valuesIn(other[part].text);
    const ours = [...ourValues].find((value) => !theirValues.has(value));
    const theirs = [...theirValues].find((value) => !ourValues.has(value));
    if (ours && theirs) return insteadOf("value", ours, theirs);
  }
  return undefined;
}

function valuesIn(text: string): Set<string> {
  const values = text.replace(STEP_REFERENCE, "").toLowerCase().match(VALUE) ?? [];
  // A price is the same with and without its ".00".
  return new Set(values.map((value) => value.replace(/["“”`]|(?<=\d)\.00$/g, "").trim()));
}

/** What a title names, its steps bear out, and the other case never mentions. */
function ownSubject(ours: Profile, theirs: Profile): string | undefined {
  const body = new Set([ours.setting, ours.actions, ours.outcomes].flatMap((p) => p.meanings));
  const subject = ours.title.meanings.find(
    (meaning) => body.has(meaning) && !theirs.counts.has(meaning) && !TITLE_FILLER.has(meaning),
  );
  return subject && wordIn(ours, subject);
}

/** Titles from one template, filled in differently: "Sort by name" and "Sort by price". */
export function titlesVary(first: Profile, second: Profile): boolean {
  const subjects = ({ title }: Profile) =>
    // "User" is filler in "User can sort", but not in "System user manager".
    title.meanings.filter(
      (meaning, at) => !TITLE_FILLER.has(meaning) || (meaning === "user" && at > 0),
    );
  const ours = subjects(first);
  const theirs = subjects(second);
  if (ours.toSorted().join() === theirs.toSorted().join()) return false;
  const shared = [...new Set(ours)].filter((meaning) => theirs.includes(meaning));
  return shared.length >= Math.min(ours.length, theirs.length) / 2;
}

/** "Order without a coupon" against "Order with a coupon". */
function withAndWithout(draft: Profile, other: Profile): Difference | undefined {
  const lacking = (ours: Profile, theirs: Profile) => {
    const [lacked] = meaningsOf(WITHOUT.exec(ours.title.text)?.[1] ?? "");
    const present =
      lacked && theirs.title.meanings.includes(lacked) && !LACK.test(theirs.title.text);
    return present ? wordIn(ours, lacked) : undefined;
  };
  const ours = lacking(draft, other);
  if (ours) return insteadOf("opposite", `without ${ours}`, ours);
  const theirs = lacking(other, draft);
  return theirs ? insteadOf("opposite", theirs, `without ${theirs}`) : undefined;
}

function otherCondition(draft: Profile, other: Profile): Difference | undefined {
  const ours = ownSubject(draft, other);
  const theirs = ownSubject(other, draft);
  if (ours && theirs) return insteadOf("condition", ours, theirs);
  if (ours) return { kind: "condition", summary: `adds ${excerpt(ours)}` };
  return theirs ? { kind: "condition", summary: `leaves out ${excerpt(theirs)}` } : undefined;
}
