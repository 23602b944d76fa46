import { RefreshCw } from "lucide-react";
import { Link } from "wouter";
import { useApi, useRead } from "../../api/hooks.ts";
import { Button } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { revealed } from "../../components/hidden-characters.ts";
import { Loaded } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Facts, Page } from "../../components/page.tsx";
import { RemoveButton } from "../../components/remove-button.tsx";
import { Time } from "../../components/time.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { AccountButton } from "./consent.tsx";
import { Health, WATCH_MS } from "./health.tsx";
import { UpstreamSettings } from "./settings.tsx";
import type { Upstream } from "./terms.ts";
import { Tools } from "./tools.tsx";
import "./upstreams.css";

function LeadActions({ upstream }: { upstream: Upstream }) {
  const api = useApi();
  const named = { upstream: upstream.name };

  const remove = () => api.call("remove_upstream", named);

  return (
    <>
      <Button icon={RefreshCw} onClick={() => api.write("check_upstream", named)}>
        Check now
      </Button>
      <DialogButton dialog={(close) => <UpstreamSettings upstream={upstream} onClose={close} />}>
        Settings
      </DialogButton>
      <RemoveButton verb="Remove" name={upstream.name} remove={remove} leaveFor="upstreams">
        Its approvals and credentials are deleted, and agents' connections to it end.
      </RemoveButton>
    </>
  );
}

function Overview({ upstream }: { upstream: Upstream }) {
  const { org, project } = usePlace();
  const { auditor } = useRoles();
  const { name, problem, skipped } = upstream;
  return (
    <>
      {problem && <Notice tone="bad">{problem}</Notice>}
      {skipped.length > 0 && (
        <Notice tone="warn">
          These tools are malformed, doubled or too large: {revealed(skipped.join(", "))}
        </Notice>
      )}
      <Facts
        facts={{
          Server: <span className="key">{upstream.url ?? `local: ${upstream.local}`}</span>,
          Health: (
            <>
              <Health {...upstream} /> as of <Time at={upstream.checkedAt} />
            </>
          ),
          "Token scope": <span className="key">{upstream.scope}</span>,
          Headers: upstream.headers.join(", "),
          Preset: upstream.preset,
          Results: upstream.untrusted ? "Untrusted" : "Trusted",
          Calls: auditor && (
            <Link to={`/${org}/audit?project=${project}&server=${name}`}>In the audit log</Link>
          ),
        }}
      />
    </>
  );
}

export function UpstreamPage({ name }: { name: string }) {
  const { to } = usePlace();
  const { lead } = useRoles();
  const query = useRead("get_upstream", { upstream: name }, { everyMs: WATCH_MS });
  const { data } = query;
  return (
    <Page
      title={name}
      back={{ to: to("upstreams"), label: "Upstreams" }}
      actions={
        <>
          {data?.connected !== undefined && (
            <AccountButton upstream={name} connected={data.connected} />
          )}
          {data && lead && <LeadActions upstream={data} />}
        </>
      }
    >
      <Loaded query={query}>
        {(upstream) => (
          <>
            <Overview upstream={upstream} />
            <Tools upstream={upstream} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
