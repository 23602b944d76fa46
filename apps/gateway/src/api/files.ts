import type { Readable } from "node:stream";
import { Refusal, type Operation } from "@proctor/contract";
import { accessEvent, exportAudit, mayCall, readExportLink, type Access } from "@proctor/guard";
import { downloadFor, readLink } from "@proctor/tms";
import type { FastifyInstance, FastifyReply, FastifyRequest } from "fastify";
import type { Core } from "../core.ts";
import { userAgent } from "../http/entrance.ts";
import { createLimit } from "../http/rate-limits.ts";
import { auditDownload } from "./audit-export.ts";

type Route = { Params: { "*": string } };

/** Whatever a file holds, a browser must not run it, guess at it or pass its address on. */
const INERT = {
  "content-security-policy": "default-src 'none'; sandbox",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "private, no-store",
};

function disposition(name: string, isInline: boolean): string {
  const encoded = encodeURIComponent(name).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return `${isInline ? "inline" : "attachment"}; filename*=UTF-8''${encoded}`;
}

function send(
  reply: FastifyReply,
  file: { name: string; mediaType: string; isInline?: boolean; body: Readable },
) {
  return reply
    .headers({ ...INERT, "content-disposition": disposition(file.name, file.isInline ?? false) })
    .type(file.mediaType)
    .send(file.body);
}

const accessLost = () =>
  new Refusal("forbidden", "Whoever asked for this link no longer has access.");

/** What a link stands for: a grant, and the call by which that grant got it. */
interface Link {
  org: string;
  project?: string;
  grant: string;
  madeBy: Operation;
  /** What it leads to, for the audit log. */
  target: { kind: string; key?: string };
}

/** The links that operations hand out. Whoever follows one is audited under the grant that asked. */
export function fileRoutes(app: FastifyInstance, core: Core): void {
  const { authenticator, database, services, settings } = core;
  const countDownload = createLimit(services.counters, {
    name: "downloads",
    what: "downloads a minute with this token",
    aMinute: settings.rateLimit,
  });

  async function admit(link: Link, request: FastifyRequest, reply: FastifyReply) {
    const flood = await countDownload(link.grant, reply);
    if (flood) throw flood;
    services.audit.assertHasRoom();
    const holder = await authenticator.linkHolder(link);
    if (!holder) throw accessLost();

    const { org, project, person, grant } = holder.principal;
    const isAllowed = holder.isGranted && mayCall(holder.principal, link.madeBy);
    const download: Access = {
      tool: "download",
      orgId: org.id,
      project,
      email: person.email,
      grant,
      origin: { face: "api", ip: request.ip, client: userAgent(request) },
      details: link.target,
      returned: link.target.key === undefined ? [] : [link.target.key],
      refused: isAllowed ? undefined : "forbidden",
    };
    await services.audit.store(accessEvent(download, services.clock()));
    if (!isAllowed) throw accessLost();
    return { org, project, db: database.reader({ orgId: org.id, projectId: project?.id }) };
  }

  app.get<Route>("/files/audit/*", async (request, reply) => {
    const wanted = await readExportLink(services, request.params["*"]);
    const { grant, extent, format, filter } = wanted;
    const target = { kind: "audit", format, filter };
    const link = { org: extent.org, grant, madeBy: exportAudit, target };
    const { org, db } = await admit(link, request, reply);
    return send(reply, await auditDownload({ db, services }, org, wanted));
  });

  app.get<Route>("/files/*", async (request, reply) => {
    const link = await readLink(services, request.params["*"]);
    const { madeBy, open } = downloadFor(link.target);
    const { project, db } = await admit({ ...link, madeBy }, request, reply);
    if (!project) throw accessLost();
    return send(reply, await open({ db, project, services }));
  });
}
