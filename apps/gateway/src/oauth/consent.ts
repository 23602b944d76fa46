import { quote, Refusal, type Caller } from "@proctor/contract";
import { validate } from "@proctor/guard";
import { auditConsent, grantableScopes, issuePersonGrant, MAX_GRANT_DAYS } from "@proctor/identity";
import type { FastifyReply, FastifyRequest } from "fastify";
import type Provider from "oidc-provider";
import { SessionNotFound } from "oidc-provider/lib/helpers/errors.js";
import { z } from "zod";
import { signedInPerson } from "../auth/browser.ts";
import type { Core } from "../core.ts";
import { commandLineClient, isLocalRedirect } from "./clients.ts";
import { grantKey } from "./grant-keys.ts";
import { handOff } from "./hand-off.ts";
import { keepClient } from "./records.ts";
import { parseResource, PERSON_SCOPE } from "./resources.ts";

export type ConsentRoute = { Params: { org: string; id: string } };

const decision = z.discriminatedUnion("verdict", [
  z.strictObject({ verdict: z.literal("deny") }),
  z.strictObject({
    verdict: z.literal("allow"),
    scopes: z.array(z.string().max(100)).min(1).max(100),
    expiresInDays: z.int().min(1).max(MAX_GRANT_DAYS).default(30),
  }),
]);

const gone = () =>
  new Refusal(
    "not_found",
    "This request has expired, or was started in another browser. Start again from the app.",
  );

/** A client's request for access, as the person who is asked sees and answers it. */
export class Consent {
  private constructor(
    private readonly core: Core,
    private readonly provider: Provider,
    private readonly interaction: InstanceType<Provider["Interaction"]>,
    private readonly client: InstanceType<Provider["Client"]>,
    private readonly caller: Caller,
  ) {}

  /** Only the browser that began the request has its cookie, so a forwarded link approves nothing. */
  static async open(
    core: Core,
    provider: Provider,
    request: FastifyRequest<ConsentRoute>,
    reply: FastifyReply,
  ): Promise<Consent> {
    const { publicUrl } = core.services;
    const interaction = await provider
      .interactionDetails(handOff(request, publicUrl), reply.raw)
      .catch((error: unknown) => {
        throw error instanceof SessionNotFound ? gone() : error;
      });
    const resource = parseResource(publicUrl, interaction.params.resource);
    const client = await provider.Client.find(String(interaction.params.client_id));
    const isOpen = interaction.uid === request.params.id && !interaction.result;
    if (!isOpen || !client || resource?.org !== request.params.org) throw gone();
    const caller = await signedInPerson(core, request, resource.org, resource.project);
    return new Consent(core, provider, interaction, client, caller);
  }

  async describe() {
    const { caller, client } = this;
    const redirect = new URL(String(this.interaction.params.redirect_uri));
    return {
      client: {
        name: this.#clientName,
        /** Who vouches for the name. A registered client's name is only its own word. */
        publisher: URL.parse(client.clientId)?.host,
      },
      redirect: {
        address: redirect.href,
        host: redirect.host,
        isLocal: isLocalRedirect(redirect),
      },
      person: caller.person.email,
      org: caller.org.name,
      project: caller.project?.name,
      scopes: await this.#offeredScopes(),
    };
  }

  /** Gives the address that takes the browser back to the client. */
  async decide(input: unknown): Promise<string> {
    const { interaction, caller, core } = this;
    const decided = validate(decision, input);
    const asked = {
      clientName: this.#clientName,
      clientId: this.client.clientId,
      redirectUri: String(interaction.params.redirect_uri),
    };
    if (decided.verdict === "deny") {
      await auditConsent(core.services, caller, asked);
      interaction.result = { error: "access_denied", error_description: "The person said no." };
    } else {
      const scopes = await this.#checked(decided.scopes);
      const id = await this.#issueGrant(scopes, decided.expiresInDays);
      await auditConsent(core.services, caller, asked, { id, scopes });
      await this.#bind(id, scopes.join(" "));
    }
    await interaction.persist();
    return interaction.returnTo;
  }

  get #clientName(): string {
    return this.client.clientName ?? URL.parse(this.client.clientId)?.host ?? "An unnamed app";
  }

  get #isCommandLine(): boolean {
    return this.client.clientId === commandLineClient.client_id;
  }

  /** No client can learn a project's upstream scopes beforehand, so those are always offered. */
  async #offeredScopes(): Promise<{ name: string; suggested: boolean }[]> {
    const { caller, core } = this;
    const { org, project } = caller;
    if (!project) return [{ name: PERSON_SCOPE, suggested: true }];
    const asked = String(this.interaction.params.scope).split(" ");
    const usual = ["read", "draft", "report", ...(this.#isCommandLine ? ["ci"] : [])];
    const db = core.database.reader({ orgId: org.id, projectId: project.id });
    return (await grantableScopes({ db, caller, project, services: core.services }))
      .filter((name) => asked.includes(name) || name.startsWith("upstream:"))
      .map((name) => ({ name, suggested: usual.includes(name) }));
  }

  async #checked(chosen: string[]): Promise<string[]> {
    const offered = (await this.#offeredScopes()).map(({ name }) => name);
    const other = chosen.find((name) => !offered.includes(name));
    if (other === undefined) return offered.filter((name) => chosen.includes(name));
    const remedy = `Choose from ${offered.join(", ")}.`;
    throw new Refusal("invalid_input", `scopes: ${quote(other)} is not on offer. ${remedy}`);
  }

  /** Through the guard, so that consent can give nothing that `create_token` would not. */
  async #issueGrant(scopes: string[], expiresInDays: number): Promise<string> {
    const { core, caller } = this;
    const label = this.#clientName;
    if (!caller.project) return issuePersonGrant(core.database, core.services, caller, label);
    const input = { label, scopes, expiresInDays };
    const created = await core.guard.call(caller, { name: "create_token", input });
    return z.object({ id: z.string() }).parse(created).id;
  }

  async #bind(id: string, scope: string): Promise<void> {
    const { interaction, caller, client } = this;
    const accountId = caller.person.id;
    const grant = new this.provider.Grant({ accountId, clientId: client.clientId });
    grant.jti = grantKey(caller.org.id, id);
    grant.addResourceScope(String(interaction.params.resource), scope);
    await keepClient(this.core, client.clientId);
    interaction.params.scope = scope;
    interaction.result = {
      login: { accountId, remember: false },
      consent: { grantId: await grant.save() },
    };
  }
}

export type ConsentDescription = Awaited<ReturnType<Consent["describe"]>>;
