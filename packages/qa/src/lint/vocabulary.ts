import { termOf } from "../text/terms.ts";
import { wordSet } from "../text/words.ts";

/** A pattern for whole words, from alternatives that are separated by commas. */
function anyOf(list: string, flags = ""): RegExp {
  return new RegExp(`\\b(?:${list.trim().split(/,\s+/).join("|")})\\b`, flags);
}

function termSet(list: string): ReadonlySet<string> {
  return new Set([...wordSet(list)].map(termOf));
}

/** Ways to say that the outcome is good without saying what it is. */
export const JUDGEMENT = anyOf(
  `correctly, properly, appropriately, accordingly, normally, smoothly, seamlessly, gracefully,
  flawlessly, perfectly, nicely, adequately, suitably, accurately, efficiently, reliably, satisfactor(?:il)?y,
  (?<!(?:marked|flagged|labell?ed|shown) )as (?:it is |is )?(?:expected|intended|designed|desired|specified|required|usual|normal),
  (?<=(?:works?|worked|working|behaves?|functions?) )(?:as (?:before|described|documented|planned)|like (?:before|a charm)),
  as it should, (?:as per|per|according to|meets?|matche?s?) (?:the |all )?(?:spec|specifications?|requirements?|designs?|expectations?|acceptance criteria),
  (?:without|with no|no) (?:any )?(?:issues?|problems?|bugs?|regressions?|glitch(?:es)?)(?! [a-z]*(?:ed|own)\\b| (?:is|are) (?:created|listed|shown)),
  nothing (?:breaks|is broken|goes wrong|unexpected),
  (?<=(?:is|are|be|looks?|seems?|feels?|works?|worked|working|functions?|goes|runs?|all|everything) )(?:fine|ok|okay|good|great|nice|well|alright|correct|right|proper|normal|accurate|acceptable|appropriate|reasonable|smooth|functional|fast|quick|responsive)(?![ -](?:of|aligned|click\\w*)),
  user[ -]friendly, intuitive, easy to use, quickly, fast enough, reasonable (?:amount of )?time, timely,
  (?:appropriate|proper|suitable|relevant|meaningful|sensible|adequate)(?= [a-z])(?! (?:permissions?|rights)\\b),
  (?:correct|right|expected|desired)(?= (?:data|values?|results?|behaviou?r|information|outputs?|outcomes?|response|content|details|message)\\b)`,
  "g",
);

/** Says as little as a judgement when it stands alone, but "saved successfully" can be checked. */
export const APPROVAL = anyOf(
  `successful(?:ly)?, success(?! (?:message|page|screen|response)), succeeds?, pass(?:es|ed)?, works?, worked,
  working, ok, okay, fine, good, correct, expected`,
  "g",
);

/** Verbs that name no behaviour. */
export const EMPTY_VERB = anyOf(
  `works?, worked, working, functions?, functioning, behaves?, behaving, operates?, performs?`,
);

/** Verbs that name something to see. */
export const VISIBLE_VERB = anyOf(
  `show\\w*, display\\w*, (?:dis)?appear\\w*, opens?, opened, closes?, closed, reads?, says?, contains?, listed, lists,
  returns?, returned, receives?, received, redirect\\w*, visible, hidden, \\w{3,}ed`,
);

/** "Saved as expected": the event can be checked, and the judgement is only habit. */
export const EVENT_AS_EXPECTED =
  /\b(?!displayed|rendered|returned|handled|behaved|worked|performed|completed|processed)(?:[a-z]{3,}ed|sent|opens|closes|loads) as expected\b/;

/** Words that could stand in the expected result of any step of any product. */
export const GENERIC_TERMS = termSet(`
  all everything thing both each every still also now again just must can able get seem look go
  verify check ensure make sure confirm observe validate see happen occur found
  encounter notice arise achieve obtain proceed
  step test case scenario action operation process flow feature function functionality
  system application app software page screen ui interface user behavior behaviour
  result outcome output response data value information content change above previous same
  complete finish execute run perform operate behave respond handle work display show shown appear render`);

/** "Correctly rounded to cents", "sorted correctly by date": what follows says what right means. */
export const SPELLED_OUT =
  /\b(?:correctly|properly) (?:(?!work|function|behav|handl)[a-z]+ (?:and [a-z]+ )?(?:over )?(?:to|as|by|on|in|into|from|with|through)|by|as) (?!expected|intended|designed)[a-z]/;

/** "The status is OK": here the word is a value that the product shows. */
export const NAMED_STATE =
  /\b(?:status|state|priority|severity|level|health|response) (?:is|should be) (?:ok|normal|good)$/;

/** Says that something ran to its end, and nothing of what it left behind. */
export const MERELY_FINISHES =
  /\b(?:complet|finish|execut|perform|process|run)\w* (?:successfully|(?:without|with no) (?:any )?errors?)$/;

/** A pointer elsewhere or an author's note, where the result should be. */
export const ASIDE =
  /^\(?(?:(?:see|refer to|same as) (?:the )?(?:above|below|before|previous|descriptions?|requirements?|spec|ticket|steps?|test)\b(?: \S+){0,3}$|as above|ditto|not sure|(?:could|should we) add|verifying whether|needs? (?:an? )?(?:expected|update)|yes$)/;

/** A remark to the tester, to the end of its line. It is no part of the result. */
export const NOTE = /^[ *_(\\-]{0,8}(?:note|tip)[*_]{0,2}:.*/gim;

/** Adds nothing to "it works", though alone it can be checked. */
export const NO_ERRORS =
  /^(?:there (?:are|is|should be) )?no (?:[a-z]+ )?errors?(?: (?:occurs?|appears?|(?:is|are) (?:shown|displayed|thrown)))?$/;

export const PLACEHOLDER = /\b(?:TBD|TBC|TODO|FIXME)\b/;
export const NO_ANSWER =
  /^(?:n\/a|done|verified|tbd|tbc|todo|to be (?:defined|determined|confirmed|done)|(?:the )?(?:step|action|functionality|behaviou?r|result)s? (?:is |are |was |were )?(?:completed|performed|executed|verified|valid|consistent))$/;
export const HEDGE = anyOf(
  `may or may not, might, maybe, probably, possibly, perhaps, hopefully, ideally, or something`,
);
export const INSTRUCTION = /^(?:verify|check|ensure|confirm|validate|observe|make sure)(?: that)? /;
