export { decide, tally, tallyOutput, verdictOutput } from "./verdict/decide.ts";
