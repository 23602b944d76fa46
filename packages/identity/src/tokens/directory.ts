import type { Grant, Org, Person, Principal, Project, ProjectRole } from "@proctor/contract";
import type { Database } from "@proctor/db";
import { grants, memberships, orgs, people, projects } from "@proctor/db/identity";
import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { effectiveRole } from "../orgs/roles.ts";

export interface Holder {
  grant: Grant;
  person: Person;
  /** The project that the grant is for, unless it is a person's own. */
  projectKey: string | null;
  isRevoked: boolean;
  /** Whether a browser got the grant by signing in. */
  isSignIn: boolean;
  roles: Map<string, ProjectRole>;
}

/** Shares one load between concurrent callers, and keeps neither a failure nor a miss. */
function remembered<T>(max: number) {
  const known = new LRUCache<string, { version: number; value: Promise<T | undefined> }>({ max });
  return (key: string, version: number, load: () => Promise<T | undefined>) => {
    const cached = known.get(key);
    if (cached?.version === version) return cached.value;
    const value = load();
    const forget = () => known.peek(key)?.value === value && known.delete(key);
    known.set(key, { version, value });
    value.then((loaded) => loaded ?? forget(), forget);
    return value;
  };
}

/** Orgs, projects and grants as of an org's version. Another version replaces what was known. */
export class Directory {
  readonly #orgs = remembered<Org>(10_000);
  readonly #projects = remembered<Project>(2_000);
  readonly #holders = remembered<Holder>(20_000);
  // Each keeps a project in memory, so there are no more of them than of those.
  readonly #standings = remembered<{ holder: Holder; own: Principal }>(2_000);

  constructor(private readonly database: Database) {}

  /** A grant's holder, and who they are in the grant's own project, in one look-up. */
  standing(orgId: string, version: number, grantId: string) {
    return this.#standings(grantId, version, async () => {
      const org = await this.#org(orgId, version);
      const holder = await this.#holder(orgId, version, grantId);
      if (!org || !holder) return undefined;
      return {
        holder,
        own: await this.principal(org, version, holder, holder.projectKey ?? undefined),
      };
    });
  }

  async principal(
    org: Org,
    version: number,
    holder: Holder,
    projectKey?: string,
  ): Promise<Principal> {
    const { person, grant, roles } = holder;
    const project =
      projectKey === undefined ? undefined : await this.#project(org.id, version, projectKey);
    const projectRole = project && effectiveRole(person.role, roles.get(project.id));
    return { org, person, grant, project, projectRole };
  }

  #org(orgId: string, version: number): Promise<Org | undefined> {
    return this.#orgs(orgId, version, async () => {
      const { id, key, name, settings } = orgs;
      const [org] = await this.database
        .reader({ orgId })
        .select({ id, key, name, settings })
        .from(orgs);
      return org;
    });
  }

  #project(orgId: string, version: number, projectKey: string): Promise<Project | undefined> {
    return this.#projects(`${orgId}:${projectKey}`, version, async () => {
      const { id, key, name, settings } = projects;
      const [project] = await this.database
        .reader({ orgId })
        .select({ id, key, name, settings })
        .from(projects)
        .where(eq(projects.key, projectKey));
      return project;
    });
  }

  #holder(orgId: string, version: number, grantId: string): Promise<Holder | undefined> {
    return this.#holders(grantId, version, async () => {
      const rows = await this.database
        .reader({ orgId })
        .select({
          grant: grants,
          person: people,
          projectKey: projects.key,
          membership: memberships,
        })
        .from(grants)
        .innerJoin(people, eq(people.id, grants.personId))
        .leftJoin(projects, eq(projects.id, grants.projectId))
        .leftJoin(memberships, eq(memberships.personId, people.id))
        .where(eq(grants.id, grantId));
      const [first] = rows;
      if (!first) return undefined;
      const { id, kind, label, scopes, tools, expiresAt, revokedAt } = first.grant;
      const { email, name, role, removedAt } = first.person;
      return {
        grant: { id, kind, label, scopes, tools, expiresAt },
        person: { id: first.person.id, email, name, role },
        projectKey: first.projectKey,
        isSignIn: first.grant.signedInBy !== null,
        isRevoked: revokedAt !== null || removedAt !== null,
        roles: new Map(
          rows.flatMap(({ membership }) =>
            membership ? [[membership.projectId, membership.role]] : [],
          ),
        ),
      };
    });
  }
}
