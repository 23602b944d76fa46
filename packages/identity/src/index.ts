import type { Assignments } from "./members/assignments.ts";
import type { Tokens } from "./tokens/tokens.ts";

declare module "@proctor/contract" {
  interface Services {
    assignments: Assignments;
    tokens: Tokens;
  }
}

export { identityOperations } from "./operations.ts";
export { createOrg } from "./orgs/create-org.ts";
export { findOrg } from "./orgs/find-org.ts";
export { auditOperator, type OperatorAct } from "./orgs/operator-events.ts";
export { hashOfCode, issueSignInLink } from "./orgs/sign-in-links.ts";
export { signInWithLink } from "./sign-in/with-link.ts";
export { signInWithPassword } from "./sign-in/with-password.ts";
export { recoverAccess } from "./sign-in/recover-access.ts";
export { signOut, type SignedIn } from "./sign-in/sign-in.ts";
export { SignOnFailed, type SignOnProblem } from "./sign-on/failure.ts";
export * from "./sign-on/sign-on.ts";
export * from "./tokens/authenticator.ts";
export * from "./tokens/consents.ts";
export { DAY_MS, issueGrant, MAX_GRANT_DAYS } from "./tokens/grants.ts";
export { grantableScopes } from "./tokens/scopes.ts";
export { KEY_REFRESH_MS, SigningKeys } from "./tokens/signing-keys.ts";
export { Tokens } from "./tokens/tokens.ts";
