import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { scratchFolder } from "@proctor/testkit";

const TRACE = "    at checkout (src/cart/checkout.js:120:15)\n".repeat(20);

/** Every other test names a case, and one in twenty fails with a stack trace. */
function* junitReport(tests: number, cases: number): Generator<string> {
  yield "<testsuites>";
  for (let first = 0; first < tests; first += 100) {
    const suite = Array.from({ length: 100 }, (_, place) => {
      const index = first + place;
      const name = `${index % 2 ? `TC-${((index >> 1) % cases) + 1} ` : ""}handles order ${index}`;
      const failure = index % 20 === 1 ? `<failure message="Expected 3">${TRACE}</failure>` : "";
      return `<testcase classname="shop.Suite${first}" name="${name}" time="0.02">${failure}</testcase>`;
    });
    yield `<testsuite name="Suite ${first}">\n${suite.join("\n")}\n</testsuite>\n`;
  }
  yield "</testsuites>";
}

export async function writeJunitReport(tests: number, cases: number): Promise<string> {
  const file = join(scratchFolder(), "junit.xml");
  await pipeline(junitReport(tests, cases), createWriteStream(file));
  return file;
}
