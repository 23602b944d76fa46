import { connectorUrl, type OutputOf } from "@proctor/contract";
import { orgs, people, projects, signInLinks } from "@proctor/db/identity";
import { createOrg, recoverAccess } from "@proctor/identity";
import { seedSampleProject } from "@proctor/tms";
import { and, eq, isNotNull, isNull } from "drizzle-orm";
import type { Core } from "./core.ts";
import type { operations } from "./operations.ts";

const SAMPLE = { org: "demo", project: "shop", email: "admin@example.com" };

type NewToken = OutputOf<Extract<(typeof operations)[number], { name: "create_token" }>>;

async function createSample({ database, services, authenticator, guard }: Core): Promise<string> {
  const admin = await createOrg(database, services, {
    org: SAMPLE.org,
    name: "Demo",
    email: SAMPLE.email,
  });
  const asAdmin = async (project?: string) => ({
    ...(await authenticator.authenticate(admin.token, {
      org: SAMPLE.org,
      project,
      isConnector: false,
    })),
    face: "cli" as const,
    ip: "127.0.0.1",
    client: "first start",
  });
  await guard.call(await asAdmin(), {
    name: "create_project",
    input: { key: SAMPLE.project, name: "Sample shop" },
  });

  const lead = await asAdmin(SAMPLE.project);
  const author = {
    personId: lead.person.id,
    via: "person" as const,
    sessionId: null,
    client: lead.client,
  };
  await database.transaction({ orgId: lead.org.id, projectId: lead.project?.id }, (db) =>
    seedSampleProject({ db, author, now: services.clock() }),
  );
  const input = { label: "First agent", scopes: ["read", "draft", "report"] };
  const { token, url } = (await guard.call(lead, { name: "create_token", input })) as NewToken;

  return `Made the org "${SAMPLE.org}" with a sample project. These tokens are shown only now.

Connector URL:
  ${url}

Connect an agent (it may read, draft and report, for 7 days):
  claude mcp add --transport http proctor ${url} --header "Authorization: Bearer ${token}"

Open the console as ${admin.email} (the link works once):
  ${admin.signInUrl}

Use the command line as that admin, for 24 hours:
  export PROCTOR_PROJECT=${SAMPLE.org}/${SAMPLE.project} PROCTOR_TOKEN=${admin.token}
  npx proctor search-cases --query checkout`;
}

/** The running server holds the embedded database, so `proctor sign-in-link` could not help here. */
async function describeOrg({ database, services }: Core, org: { id: string; key: string }) {
  const { publicUrl } = services;
  const db = database.reader({ orgId: org.id });
  const [admin] = await db
    .select()
    .from(people)
    .where(and(eq(people.role, "admin"), isNull(people.removedAt)))
    .orderBy(people.createdAt);
  const isVisited = (await db.$count(signInLinks, isNotNull(signInLinks.usedAt))) > 0;
  const link =
    admin &&
    !isVisited &&
    (await recoverAccess(database, services, { email: admin.email, org: org.key })).signInUrl;
  const keys = await db
    .select({ key: projects.key })
    .from(projects)
    .orderBy(projects.createdAt)
    .limit(5);
  return [
    ...keys.map(({ key }) => `Connector URL: ${connectorUrl(publicUrl, org.key, key)}`),
    link
      ? `Open the console as ${admin.email} (the link works once):\n  ${link}`
      : `Console: ${publicUrl}/${org.key}\nLocked out? Stop the server and run: npx proctor sign-in-link --email <address>`,
  ].join("\n");
}

/** What to do next, for whoever started the server. The first embedded start also makes a sample. */
export async function welcome(core: Core): Promise<string> {
  const [firstOrg] = await core.database.system
    .select()
    .from(orgs)
    .orderBy(orgs.createdAt)
    .limit(1);
  // A production server's output ends up in logs, so it never holds a credential.
  if (core.database.kind === "postgres") {
    return firstOrg ? "" : "Make the first org with: proctor init --org <key> --email <address>";
  }
  return firstOrg ? describeOrg(core, firstOrg) : createSample(core);
}
