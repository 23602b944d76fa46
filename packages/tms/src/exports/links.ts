import { Refusal, timestamp, type ProjectContext, type Services } from "@proctor/contract";

const LIFETIME_MS = 15 * 60_000;
const PURPOSE = "download links";

export const exportFormats = ["jsonl", "testrail-csv", "markdown"] as const;
type ExportFormat = (typeof exportFormats)[number];

export interface ExportTarget {
  kind: ExportFormat | "removed";
  snapshot: string;
  since?: string;
  /** How many the file holds. */
  cases: number;
  /** How many the project had: a snapshot may list them all. */
  among: number;
}

export type LinkTarget =
  | ExportTarget
  | { kind: "attachment"; key: string }
  | { kind: "report"; key: string; format: "html" | "json" | "pdf" };

/** A link stands for one download by one grant, and is worth nothing once that grant is not. */
export interface Link {
  org: string;
  project: string;
  grant: string;
  expiresAt: number;
  target: LinkTarget;
}

export const linkExpiry = timestamp.describe("Until then, the links need no token.");

export const expiryOfLinks = (now: Date) => new Date(now.getTime() + LIFETIME_MS);

export async function linkTo(context: ProjectContext, target: LinkTarget): Promise<string> {
  const { caller, project, services, now } = context;
  const link: Link = {
    org: caller.org.id,
    project: project.key,
    grant: caller.grant.id,
    expiresAt: expiryOfLinks(now).getTime(),
    target,
  };
  return `${services.publicUrl}/files/${await services.vault.seal(PURPOSE, JSON.stringify(link))}`;
}

export async function readLink({ vault, clock }: Services, sealed: string): Promise<Link> {
  const text = await vault.openFromClient(PURPOSE, sealed).catch(() => undefined);
  const link = text === undefined ? undefined : (JSON.parse(text) as Link);
  if (link && link.expiresAt > clock().getTime()) return link;
  throw new Refusal("not_found", "This link has expired or is incomplete. Ask for a new one.");
}
