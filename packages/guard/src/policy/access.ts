import {
  hasProjectRole,
  isWrite,
  Refusal,
  type Operation,
  type OrgOperation,
  type Principal,
  type ProjectOperation,
  type ProjectRole,
  type Tier,
} from "@proctor/contract";
import { USE_TOOL } from "../catalogue/use-tool.ts";
import { ruleFor } from "./policy.ts";

const ROLE_FOR_TIER: Record<Tier, ProjectRole> = {
  read: "viewer",
  minimal: "tester",
  contained: "tester",
  critical: "lead",
};

export function roleNeeded(operation: ProjectOperation): ProjectRole {
  return operation.role ?? ROLE_FOR_TIER[operation.tier];
}

export function isAgentTool(operation: Operation): operation is ProjectOperation {
  return (
    operation.level === "project" && (operation.scope !== undefined || operation.name === USE_TOOL)
  );
}

type Denial = [
  code: "forbidden" | "tool_disabled" | "not_found",
  message: string,
  options?: { details: { neededScope?: string } },
];

function orgDenial({ person, project }: Principal, operation: OrgOperation): Denial | undefined {
  const { name, role = "admin" } = operation;
  if (project) return ["not_found", `${name} is an org operation. Call it without a project.`];
  if (role === "member" || role === person.role || person.role === "admin") return undefined;
  return ["forbidden", `${name} needs the ${role} role in the org; yours is ${person.role}.`];
}

function projectDenial(principal: Principal, operation: ProjectOperation): Denial | undefined {
  const { grant, person, project, projectRole } = principal;
  const { name, scope } = operation;
  if (!project) return ["not_found", `${name} is a project operation. Name a project.`];
  if (name === USE_TOOL) return undefined;
  if (person.role === "auditor" && isWrite(operation)) {
    return ["forbidden", `An auditor changes nothing, and ${name} would.`];
  }
  if (!hasProjectRole(projectRole, roleNeeded(operation))) {
    const held = `${person.email} ${projectRole ? `is a ${projectRole}` : "has none"}`;
    return [
      "forbidden",
      `${name} needs the ${roleNeeded(operation)} role in this project; ${held}.`,
    ];
  }
  if (grant.kind === "person") return undefined;
  if (scope === undefined || !grant.scopes.includes(scope)) {
    const held = grant.scopes.join(", ");
    return [
      "forbidden",
      `${name} needs the ${scope} scope; this token has ${held}. Ask for a wider one.`,
      { details: { neededScope: scope } },
    ];
  }
  if (grant.tools && !grant.tools.includes(name)) {
    return ["forbidden", `This token may call only ${grant.tools.join(", ")}.`];
  }
  if (ruleFor(project, operation) === "deny") {
    return [
      "tool_disabled",
      `This project's policy denies ${name}. Ask a lead to do it, or to change the policy.`,
    ];
  }
  return undefined;
}

function denial(principal: Principal, operation: Operation): Denial | undefined {
  if (principal.grant.kind !== "person" && !isAgentTool(operation)) {
    return ["forbidden", `Only a person can call ${operation.name}. Ask one to do it.`];
  }
  return operation.level === "org"
    ? orgDenial(principal, operation)
    : projectDenial(principal, operation);
}

/** What the token's scopes, the person's present role and the project's policy all allow. */
export function mayCall(principal: Principal, operation: Operation): boolean {
  return denial(principal, operation) === undefined;
}

export function assertMayCall(principal: Principal, operation: Operation): void {
  const denied = denial(principal, operation);
  if (denied) throw new Refusal(...denied);
}

/** For things that belong to a person, such as tokens and sessions. */
export function assertOwnerOrLead(principal: Principal, ownerId: string, action: string): void {
  if (principal.person.id === ownerId || principal.projectRole === "lead") return;
  throw new Refusal("forbidden", `Only its own person or a lead can ${action}.`);
}
