import { fitted } from "../fitted.ts";
import { getProject } from "./get-project.ts";
import { setVocabulary } from "./set-vocabulary.ts";

export const projectOperations = [
  fitted(getProject, { whole: ["conventions"] }),
  setVocabulary,
] as const;
