import { ListOrdered, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useAllRows, useApi, usePages } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { DialogButton, FormDialog } from "../../components/dialog.tsx";
import { Select } from "../../components/fields.tsx";
import { Loaded } from "../../components/loaded.tsx";
import { Pager } from "../../components/pager.tsx";
import { useRoles } from "../../shell/me.ts";
import { usePlace } from "../../shell/place.ts";
import { Steps } from "../cases/content.tsx";

type Case = Output<"get_case">;

function Insert({ into, onClose }: { into: Case; onClose(): void }) {
  const api = useApi();
  const { to } = usePlace();
  const query = usePages("list_shared_steps", {});
  const offered = query.data?.flatMap(({ sharedSteps }) => sharedSteps) ?? [];
  const [picked, setPicked] = useState<string>();
  const [before, setBefore] = useState("");
  const shared = offered.find(({ key }) => key === picked) ?? offered[0];
  const places = into.steps.map(
    (_, index) => [`${index + 1}`, `Before step ${index + 1}`] as const,
  );
  const insert = () =>
    api.write("use_shared_steps", {
      key: shared?.key ?? "",
      case: into.key,
      expectedVersion: into.version,
      at: before ? Number(before) : undefined,
    });
  return (
    <FormDialog
      title="Insert shared steps"
      submit="Insert"
      wide
      disabled={!shared}
      onSubmit={insert}
      onClose={onClose}
    >
      <Loaded query={query}>
        {() =>
          shared ? (
            <>
              <div className="columns">
                <Select
                  label="Steps"
                  value={shared.key}
                  onChange={setPicked}
                  options={offered.map(({ key, title }) => [key, title] as const)}
                />
                <Select
                  label="Where"
                  value={before}
                  onChange={setBefore}
                  options={[...places, ["", "At the end, unless it has them"]]}
                />
              </div>
              <Pager query={query} />
              <Steps steps={shared.steps} />
            </>
          ) : (
            <p>
              There are none yet. <Link to={to("library/shared-steps")}>Write some</Link> first.
            </p>
          )
        }
      </Loaded>
    </FormDialog>
  );
}

/** The shared steps that a case follows. */
export function CaseSharedSteps({ of }: { of: Case }) {
  const api = useApi();
  const { to } = usePlace();
  const canChange = useRoles().tester && !of.archived;
  const followed = useAllRows("list_shared_steps", { case: of.key }, (page) => page.sharedSteps);
  const detachment = (key: string, title: string) => (onClose: () => void) => (
    <FormDialog
      title={`Stop following ${title}?`}
      submit="Detach"
      onSubmit={() => api.write("detach_shared_steps", { key, case: of.key })}
      onClose={onClose}
    >
      <p>{of.key} keeps these steps as its own, and later changes pass it by.</p>
    </FormDialog>
  );
  return (
    <div className="row">
      {followed.map(({ key, title }) => (
        <span key={key} className="row">
          <span className="prewrap">
            <span className="muted">Follows</span>{" "}
            <Link to={to(`library/shared-steps/${key}`)}>{title}</Link>
          </span>
          {canChange && (
            <DialogButton
              variant="quiet"
              icon={X}
              label={`Detach ${title}`}
              dialog={detachment(key, title)}
            />
          )}
        </span>
      ))}
      {canChange && (
        <DialogButton
          variant="quiet"
          icon={ListOrdered}
          dialog={(close) => <Insert into={of} onClose={close} />}
        >
          Insert shared steps
        </DialogButton>
      )}
    </div>
  );
}
