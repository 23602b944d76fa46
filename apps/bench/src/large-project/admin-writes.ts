import { SCAN, UPSTREAM, type Furnished } from "./build.ts";
import type { Calls } from "./calls.ts";
import type { Stock } from "./stock.ts";

/** Writes to settings, people, tokens and sessions. */
export function adminWrites(furnished: Furnished, { newSession, newRun }: Stock): Calls {
  const { lead, agent, colleague, outsideUrl } = furnished;
  const { project } = lead.place;
  const person = { person: colleague.person.email };
  const terms = (id: number) => ({ label: `Token ${id}`, scopes: ["read"] });
  const offer = (id: number) => ({ ...terms(id), member: lead.person.email });
  const invitation = (id: number) => ({
    members: [{ email: `${id}@example.com`, projects: [{ project, role: "tester" as const }] }],
  });
  const newMember = async (id: number) => {
    await lead.call("invite_members", invitation(id));
    return { email: `${id}@example.com` };
  };
  /** An org may have only a few webhooks, so each turn starts with none. */
  const webhook = async (id: number) => {
    for (const { id } of (await lead.call("list_webhooks")).webhooks) {
      await lead.call("remove_webhook", { id });
    }
    return { name: `Hook ${id}`, url: outsideUrl };
  };
  const newWebhook = async (id: number) => ({
    id: (await lead.call("add_webhook", await webhook(id))).id,
  });
  const workflow = (id: number) => ({
    project,
    name: "nightly",
    provider: "gitlab" as const,
    repository: "shop/web",
    refs: ["main"],
    apiUrl: outsideUrl,
    token: `token-${id}`,
  });
  const echo = { upstream: UPSTREAM, tools: [{ name: "echo", tier: "read" as const }] };
  const signOn = (id: number) => ({
    issuer: outsideUrl,
    clientId: `${id}`,
    clientSecret: "secret",
  });
  /** An input whose call takes back what `first` does. */
  const after =
    <Input>(first: (id: number) => Promise<unknown>, input: Input) =>
    async ({ id }: { id: number }) => {
      await first(id);
      return input;
    };
  return {
    set_vocabulary: { "": ({ id }) => ({ conventions: `Convention ${id}` }) },
    set_lint_rules: { "": ({ id }) => ({ vagueWords: [`word${id}`] }) },
    set_statuses: { "": { statuses: [{ name: "retest", countsAs: "untested" }] } },
    set_configurations: { "": { configurations: [{ name: "Firefox" }] } },
    set_trust: { "": { untrustedImports: false } },
    set_policy: { "": { approvalMinutes: 60 } },
    set_audit_retention: { "": { days: null } },
    store_scan: { "": ({ id }) => ({ scan: { ...SCAN, branch: `${id}` } }) },
    remove_scan: {
      "": after(() => lead.call("store_scan", { scan: { ...SCAN, name: "old" } }), { name: "old" }),
    },

    use_tool: { "": { name: "get_case", arguments: { key: "TC-5" } } },
    decide_approval: {
      async ""({ id }) {
        const { approval } = await agent.refusal("close_run", { key: await newRun(agent, id) });
        return { id: String(approval), verdict: "approve" };
      },
    },
    release_session: { "": async ({ id }) => ({ id: await newSession(id) }) },
    undo_session: { "": async ({ id }) => ({ id: await newSession(id) }) },
    lift_ceiling: { "": { person: lead.person.email } },
    pause_agents: { "": person },
    resume_agents: { "": after(() => lead.call("pause_agents", person), person) },
    pause_org_agents: { "": person },
    resume_org_agents: { "": after(() => lead.call("pause_org_agents", person), person) },

    approve_upstream_tools: { "": echo },
    withdraw_upstream_tools: {
      "": after(() => lead.call("approve_upstream_tools", echo), { ...echo, tools: ["echo"] }),
    },
    update_upstream: { "": { upstream: UPSTREAM, timeoutSeconds: 30 } },
    disconnect_upstream: { "": { upstream: UPSTREAM } },
    save_ci_workflow: { "": ({ id }) => workflow(id) },
    remove_ci_workflow: {
      "": after((id) => lead.call("save_ci_workflow", workflow(id)), { project, name: "nightly" }),
    },
    add_webhook: { "": ({ id }) => webhook(id) },
    add_audit_stream: { "": ({ id }) => webhook(id) },
    test_webhook: { "": ({ id }) => newWebhook(id) },
    remove_webhook: { "": ({ id }) => newWebhook(id) },

    mark_notifications_read: { "": {} },
    set_email_preference: { "": { enabled: false } },
    set_name: { "": ({ id }) => ({ name: `Lead ${id}` }) },
    sign_out_everywhere: { "": {} },
    create_project: { "": ({ id }) => ({ key: `p${id}`, name: `Project ${id}` }) },
    create_token: { "": ({ id }) => terms(id) },
    revoke_token: {
      "": async ({ id }) => ({ id: (await lead.call("create_token", terms(id))).id }),
    },
    offer_token: { "": ({ id }) => offer(id) },
    collect_token: {
      "": async ({ id }) => ({ id: (await lead.call("offer_token", offer(id))).id }),
    },
    invite_members: { "": ({ id }) => invitation(id) },
    update_member: { "": async ({ id }) => ({ ...(await newMember(id)), name: "Tester" }) },
    reset_sign_in: { "": ({ id }) => newMember(id) },
    remove_member: { "": ({ id }) => newMember(id) },
    set_sign_on: { "": ({ id }) => signOn(id) },
    remove_sign_on: { "": after((id) => lead.call("set_sign_on", signOn(id)), {}) },
  };
}
