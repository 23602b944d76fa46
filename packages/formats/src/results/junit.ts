import { joinLines } from "../cases/assemble.ts";
import { SUITE_SEPARATOR } from "../cases/record.ts";
import { textChunks, type InputFile } from "../input/text.ts";
import {
  ancestorsNamed,
  child,
  childrenNamed,
  xmlElements,
  type XmlElement,
} from "../input/xml.ts";
import { caseReferences, isCaseProperty } from "./references.ts";
import type { ReportedTest, ResultStatus } from "./result.ts";

const FAILURES = ["failure", "error"];
const FAILED_ATTEMPTS = ["flakyFailure", "flakyError", "rerunFailure", "rerunError"];
const OUTPUTS = ["system-out", "system-err"];

export async function* readJUnit(file: InputFile): AsyncGenerator<ReportedTest> {
  const wanted = ({ name, parent }: XmlElement) =>
    name === "testcase" ||
    name.startsWith("testsuite") ||
    (OUTPUTS.includes(name) && parent?.name === "testsuite");
  const origin = { file: file.name };
  const options = { allowControlCharacters: true };
  for await (const element of xmlElements(textChunks(file), origin, wanted, options)) {
    // A suite that fails outside its tests must not leave the run green.
    if (element.name === "testcase" || named(element, FAILURES).length > 0) {
      yield reportedTest(element, file);
    }
  }
}

const named = (element: XmlElement, names: string[]) =>
  element.children.filter(({ name }) => names.includes(name));

/** The parser leaves a reference to the escape character as it stands. */
const withEscapes = (text = "") => text.replace(/&#(27|x1b);/gi, "\x1b");

function reportedTest(element: XmlElement, file: InputFile): ReportedTest {
  const { classname: className, time } = element.attributes;
  const name = withEscapes(element.attributes.name);
  const suites = ancestorsNamed(element, "testsuite");
  const { status, reportedAs } = outcomeOf(element);
  const attempts = named(element, FAILED_ATTEMPTS);
  const causes = [named(element, FAILURES), named(element, ["skipped"]), attempts].find(
    ({ length }) => length > 0,
  );
  const stack = joinLines(
    ...(causes ?? []).map((cause) => (child(cause, "stackTrace") ?? cause).text.trim()),
  );
  const message = joinLines(...(causes ?? []).map(({ attributes }) => attributes.message));
  const declared = [
    ...childrenNamed(child(element, "properties"), "property").map(({ attributes, text }) => [
      attributes.name,
      attributes.value ?? text,
    ]),
    ...Object.entries(element.attributes),
  ].flatMap(([key = "", value = ""]) => (isCaseProperty(key) ? value : []));

  return {
    where: { file: file.name, line: element.line },
    suite: suites
      .map(({ attributes }) => attributes.name)
      .filter(Boolean)
      .join(SUITE_SEPARATOR),
    className,
    name,
    variant: browserOf(element),
    status,
    reportedAs,
    flaky: status === "passed" && attempts.length > 0,
    durationMs: milliseconds(time),
    message: withEscapes(message || stack.split("\n", 1)[0]),
    stack: withEscapes(stack),
    output: withEscapes(joinLines(...named(element, OUTPUTS).map(({ text }) => text.trim()))),
    references: caseReferences(declared, [name]),
  };
}

function outcomeOf(element: XmlElement): { status: ResultStatus; reportedAs?: string } {
  if (child(element, "failure")) return { status: "failed" };
  if (child(element, "error")) return { status: "failed", reportedAs: "error" };
  if (child(element, "skipped")) return { status: "skipped" };
  for (const attribute of ["status", "result"]) {
    const word = element.attributes[attribute]?.trim().toLowerCase() ?? "";
    if (/^(fail|error|broken|timed?out)/.test(word)) return { status: "failed", reportedAs: word };
    if (/^(skip|disabled|ignored|not_?run|pending|suppressed|untested|undefined)/.test(word)) {
      return { status: "skipped", reportedAs: word };
    }
  }
  return { status: "passed" };
}

/**
 * Playwright puts its project in `hostname`, where other tools put a machine that changes from run
 * to run. Its reports are told by an `id` on the root, and by classes named after their suite.
 */
function browserOf({ parent: suite, attributes }: XmlElement): string | undefined {
  const isPlaywright =
    suite?.parent?.attributes.id !== undefined &&
    suite.attributes.name === attributes.classname &&
    /\.[cm]?[jt]sx?$/.test(attributes.classname ?? "");
  return isPlaywright ? suite.attributes.hostname : undefined;
}

/** Surefire groups thousands, as in "1,234.5", and some locales write "0,25". */
function milliseconds(time = ""): number | undefined {
  const decimal = time.lastIndexOf(",") > time.lastIndexOf(".") ? "," : ".";
  const seconds = parseFloat(time.replaceAll(decimal === "," ? "." : ",", "").replace(",", "."));
  return seconds * 1000;
}
