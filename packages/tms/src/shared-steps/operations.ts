import { fitted } from "../fitted.ts";
import { getSharedSteps, listSharedSteps } from "./read-shared-steps.ts";
import {
  createSharedSteps,
  deleteSharedSteps,
  detachSharedSteps,
  updateSharedSteps,
  useSharedSteps,
} from "./write-shared-steps.ts";

export const sharedStepOperations = [
  fitted(listSharedSteps, { page: "sharedSteps" }),
  fitted(getSharedSteps, { page: "cases" }),
  createSharedSteps,
  updateSharedSteps,
  useSharedSteps,
  detachSharedSteps,
  deleteSharedSteps,
] as const;
