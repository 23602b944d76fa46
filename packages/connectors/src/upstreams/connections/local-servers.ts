import { readFileSync } from "node:fs";
import { z } from "zod";

const localServer = z.strictObject({
  type: z.literal("stdio").optional(),
  command: z.string().min(1),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
  cwd: z.string().optional(),
  projects: z
    .array(
      z.string().regex(/^(\*|[a-z0-9-]+\/([a-z0-9-]+|\*))$/, "use org/project, org/* or *"),
      'list the projects that may use it, such as ["acme/web"]',
    )
    .min(1),
  maxProcesses: z.int().min(1).default(16),
});

export type LocalServer = z.output<typeof localServer>;

/** The commands that the operator lets projects use. No tenant's input reaches one's command line. */
export class LocalServers {
  constructor(private readonly servers = new Map<string, LocalServer>()) {}

  /** Throws an error that says what is wrong with the file. */
  static read(path: string): LocalServers {
    const text = new TextDecoder().decode(readFileSync(path));
    let json: unknown;
    try {
      json = JSON.parse(text);
    } catch {
      // The parser's own message quotes the file, which may hold secrets.
      throw new Error("it is not valid JSON");
    }
    const file = z.object({ mcpServers: z.record(z.string(), localServer) }).safeParse(json);
    if (file.success) return new LocalServers(new Map(Object.entries(file.data.mcpServers)));
    const problems = file.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
    throw new Error(problems.join("; "));
  }

  of(upstream: { org: string; project: string; local: string | null }): LocalServer | undefined {
    return upstream.local === null ? undefined : this.openTo(upstream).get(upstream.local);
  }

  openTo({ org, project }: { org: string; project: string }): Map<string, LocalServer> {
    const matching = ["*", `${org}/*`, `${org}/${project}`];
    return new Map(
      [...this.servers].filter(([, { projects }]) =>
        projects.some((key) => matching.includes(key)),
      ),
    );
  }
}
