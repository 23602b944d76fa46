export { DesignError, designedCase } from "./design/case.ts";
export type { DesignedCase } from "./design/case.ts";
export { designTests, testDesign } from "./design/design-tests.ts";
export type { TestDesign } from "./design/design-tests.ts";
export { designFacts } from "./design/facts.ts";
export type { DesignFacts } from "./design/facts.ts";
export { inputOf } from "./design/input-of.ts";
