import { z } from "zod";

export const severity = z.enum(["critical", "high", "medium", "low"]);

interface Advice {
  severity: z.output<typeof severity>;
  likelyCause: string;
  suggestedFix: string;
}

export const classes = {
  element_not_found: {
    severity: "medium",
    likelyCause:
      "No element matches the locator: it was renamed or removed, or the test is on another page.",
    suggestedFix:
      "Compare the locator with the page at the moment of failure. Prefer a role, label or test id.",
  },
  ambiguous_locator: {
    severity: "low",
    likelyCause: "The locator matches more than one element.",
    suggestedFix:
      "Narrow it by name or by its container, unless the page should not hold the duplicate.",
  },
  element_not_actionable: {
    severity: "medium",
    likelyCause: "The element exists but is hidden, disabled, covered, moving or replaced.",
    suggestedFix:
      "Wait for the state that makes it usable, or remove what covers it. Do not force the action.",
  },
  browser_closed: {
    severity: "high",
    likelyCause: "The page or browser closed or crashed while the test was using it.",
    suggestedFix: "Look for a missing await or an early teardown, then at the browser's memory.",
  },
  timeout: {
    severity: "medium",
    likelyCause: "Something that the test waited for did not happen in time.",
    suggestedFix: "Find the call or event that never came before raising the limit.",
  },
  connection_failed: {
    severity: "high",
    likelyCause: "A service is not running, cannot be reached or dropped the connection.",
    suggestedFix:
      "Check its address and its log, and wait until it is ready before the tests start.",
  },
  dns_failure: {
    severity: "high",
    likelyCause: "A host name could not be resolved.",
    suggestedFix:
      "Check the name in this environment's settings, and that the runner's network can see it.",
  },
  tls_error: {
    severity: "high",
    likelyCause:
      "The certificate is not trusted or is for another host, or the port does not speak TLS.",
    suggestedFix:
      "Correct the address or the certificate, or trust its authority. Keep verification on.",
  },
  access_denied: {
    severity: "high",
    likelyCause: "A credential is missing, wrong or expired, or lacks a permission.",
    suggestedFix:
      "Renew the test account's credential and check its role, then any recent change to access rules.",
  },
  server_error: {
    severity: "critical",
    likelyCause: "The server failed while handling a request.",
    suggestedFix:
      "Read the server's log for that request: the fault is in the product or in a service that it calls.",
  },
  rate_limited: {
    severity: "medium",
    likelyCause: "A service refused the tests for sending too many requests.",
    suggestedFix: "Run fewer tests at once, honour Retry-After, or raise the test account's quota.",
  },
  assertion_failed: {
    severity: "high",
    likelyCause: "The product gave a different result from the one that the test expects.",
    suggestedFix:
      "Check the requirement to see which is right, then correct the product or the test.",
  },
  snapshot_mismatch: {
    severity: "medium",
    likelyCause: "The output differs from its stored snapshot, or there is no snapshot yet.",
    suggestedFix: "Review the difference, and update the snapshot only if the change is intended.",
  },
  code_error: {
    severity: "high",
    likelyCause: "Code used a value that is missing, or of the wrong type or range.",
    suggestedFix:
      "Start at the first stack frame in your own code and trace where the value came from.",
  },
  syntax_error: {
    severity: "high",
    likelyCause: "A source file does not parse or compile.",
    suggestedFix: "Correct the line that the error names; look for an unfinished edit or merge.",
  },
  missing_module: {
    severity: "high",
    likelyCause: "An import cannot be resolved.",
    suggestedFix:
      "Install dependencies from the lock file, and check the import's path, letter case and names.",
  },
  file_missing: {
    severity: "medium",
    likelyCause: "A file or folder that the test needs is not there.",
    suggestedFix:
      "Commit or generate it, and resolve its path from the test file, not the working directory.",
  },
  environment: {
    severity: "medium",
    likelyCause: "The runner is not set up: a setting or program is missing, or a port is taken.",
    suggestedFix: "Supply what the error names, in the runner's set-up.",
  },
  resource_exhausted: {
    severity: "high",
    likelyCause: "The run used up memory, disk, file handles or connections.",
    suggestedFix: "Look for a leak, then run fewer tests at once or raise the limit.",
  },
  database_constraint: {
    severity: "medium",
    likelyCause: "A write broke a database constraint, often through data that another test left.",
    suggestedFix: "Give each test its own data, and create parent rows first.",
  },
  database_schema: {
    severity: "high",
    likelyCause: "The query and the database schema disagree.",
    suggestedFix: "Run the migrations on the test database, or write the one that is missing.",
  },
  database_lock: {
    severity: "high",
    likelyCause: "Transactions blocked or conflicted with each other.",
    suggestedFix: "Take locks in one order, end every transaction, and retry those that conflict.",
  },
  unknown: {
    severity: "medium",
    likelyCause: "The text matches no known kind of failure.",
    suggestedFix: "Send the full stack and logs, or add a project pattern for this error.",
  },
} satisfies Record<string, Advice>;

export type FailureClass = keyof typeof classes;
export const failureClass = z.enum(Object.keys(classes) as FailureClass[]);
