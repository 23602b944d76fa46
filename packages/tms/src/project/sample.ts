import { saveCases, type Writer } from "../cases/store.ts";
import { sampleCases } from "./sample-cases.ts";

/** Fills a new project, so that a first start has something to search and run. */
export async function seedSampleProject(writer: Writer): Promise<void> {
  const writes = Object.entries(sampleCases).flatMap(([suite, cases]) =>
    cases.map((content) => ({ suite, content })),
  );
  // Not as an import, which would make Proctor's own text untrusted.
  await saveCases(writer, writes, "edit");
}
