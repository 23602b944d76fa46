import { useState } from "react";
import { useApi } from "../../api/hooks.ts";
import { Code } from "../../components/code.tsx";
import { FormDialog } from "../../components/dialog.tsx";
import { Checkbox, Select, TextArea } from "../../components/fields.tsx";
import { jsonObjectIn } from "../../components/format.ts";
import { revealed } from "../../components/hidden-characters.ts";
import { Notice } from "../../components/notice.tsx";
import { toast } from "../../components/toast.tsx";
import { sendingWords, termsOf, tierMeanings, type Terms, type Tool } from "./terms.ts";

// The contract's `isWrite`, whose import would bring zod into the bundle.
const writes = (tier: Terms["tier"]) => tier === "contained" || tier === "critical";

const CHANGES: Record<string, string> = { "+": "added", "-": "removed" };

function Diff({ patch }: { patch: string }) {
  if (patch.trim() === "") return <Notice>It changed, and has since changed back.</Notice>;
  return (
    <pre className="definition-diff" role="group" aria-label="Changes since approval" tabIndex={0}>
      {revealed(patch)
        .split("\n")
        .map((line, index) => (
          <div key={index} data-change={CHANGES[line.charAt(0)]}>
            {line}
          </div>
        ))}
    </pre>
  );
}

interface ReviewProps {
  upstream: string;
  tool: Tool;
  onClose(): void;
}

export function ReviewTool({ upstream, onClose, ...props }: ReviewProps) {
  const api = useApi();
  // What is approved is what was on screen, even if the list behind it has moved on.
  const [tool] = useState(props.tool);
  const [terms, setTerms] = useState(termsOf(tool));
  const [rules, setRules] = useState(
    Object.keys(terms.rules).length > 0 ? JSON.stringify(terms.rules) : "",
  );
  const change = (changes: Partial<Terms>) => setTerms({ ...terms, ...changes });
  const { properties = {} } = tool.definition.inputSchema as { properties?: object };
  // The description is what steers a model, so it comes before the schema and needs no scrolling.
  const { description, ...others } = tool.definition;
  const definition = { description, ...others };
  const fields = Object.keys(properties);
  const isWrite = writes(terms.tier);
  const sendings: Terms["sendsOut"][] = [
    false,
    true,
    "after_other_sources",
    "on_other_hosts",
    ...fields.map((visits) => ({ visits })),
  ];

  function changeTier(tier: Terms["tier"]) {
    // The form sends every term, so it must itself fall back on the default for an unknown write.
    const becomesUnknownWrite = writes(tier) && !isWrite && tool.suggested.by !== "preset";
    change({ tier, sendsOut: terms.sendsOut || (becomesUnknownWrite && "after_other_sources") });
  }

  async function approve() {
    const { name, fingerprint } = tool;
    const given = {
      ...terms,
      rules: jsonObjectIn("Rules", rules) as Terms["rules"],
      attribution: isWrite ? terms.attribution : null,
    };
    await api.write("approve_upstream_tools", {
      upstream,
      tools: [{ name, fingerprint, ...given }],
    });
    toast(`Approved ${tool.calledAs}`);
  }

  return (
    <FormDialog
      wide
      title={`Review ${tool.name}`}
      submit="Approve"
      onSubmit={approve}
      onClose={onClose}
    >
      {tool.diff !== undefined && <Diff patch={tool.diff} />}
      <div className="definition">
        <Code label="definition">{revealed(JSON.stringify(definition, null, 2))}</Code>
      </div>
      <div className="columns">
        <Select
          label="Tier"
          hint={
            tool.suggested.by === "preset"
              ? `The preset suggests ${tool.suggested.terms.tier}.`
              : `The server's annotations suggest ${tool.suggested.terms.tier}. They may be wrong.`
          }
          options={Object.entries(tierMeanings).map(
            ([tier, meaning]) => [tier as Terms["tier"], `${tier}: ${meaning}`] as const,
          )}
          value={terms.tier}
          onChange={changeTier}
        />
        <Select
          label="Sends data out"
          hint="Such a call needs approval after an untrusted read."
          options={sendings.map((one) => [JSON.stringify(one), sendingWords(one)] as const)}
          value={JSON.stringify(terms.sendsOut)}
          onChange={(chosen) => change({ sendsOut: JSON.parse(chosen) as Terms["sendsOut"] })}
        />
      </div>
      {terms.tier === "critical" && (
        <Notice>It stays denied until the policy sets it to approve.</Notice>
      )}
      {isWrite && (
        <div className="columns">
          <Select
            label="Append an attribution line to"
            options={[["", "No field"], ...fields]}
            value={terms.attribution ?? ""}
            onChange={(field) => change({ attribution: field || null })}
          />
          <Checkbox
            label="Repeatable"
            hint="An identical call may run again at once, as a test run may."
            value={terms.repeatable}
            onChange={(repeatable) => change({ repeatable })}
          />
        </div>
      )}
      <TextArea
        label="Rules"
        hint="JSON, by field: fixed, oneOf, pattern, hosts, forbidden or allowSecrets."
        placeholder='{"repo": {"fixed": "web"}}'
        rows={2}
        spellCheck={false}
        value={rules}
        onChange={setRules}
      />
    </FormDialog>
  );
}
