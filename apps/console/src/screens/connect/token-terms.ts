import { plural } from "../../components/format.ts";

/** Each value is a list of scopes, with spaces. */
export const presets = [
  { value: "read", label: "Read-only", hint: "Searches and reads cases and runs." },
  {
    value: "read draft",
    label: "Drafts",
    hint: "Also drafts cases and edits, for a person to review.",
  },
  {
    value: "read draft report",
    label: "Drafts and results",
    hint: "Also starts runs and reports results, but signs nothing off.",
  },
  { value: "ci", label: "CI", hint: "Uploads test reports, and does nothing else." },
];

export const lifetimes = [1, 7, 30, 90].map((days) => [String(days), plural(days, "day")] as const);
