import type { ConsentDescription } from "@proctor/gateway";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Redirect, useParams, useSearchParams } from "wouter";
import { post, Refused } from "../../api/client.ts";
import { Checkboxes } from "../../components/choices.tsx";
import { Select } from "../../components/fields.tsx";
import { Form } from "../../components/form.tsx";
import { Loading } from "../../components/loaded.tsx";
import { Notice } from "../../components/notice.tsx";
import { Facts } from "../../components/page.tsx";
import { toastError } from "../../components/toast.tsx";
import { Doorway } from "../../shell/doorway.tsx";
import { lifetimes } from "../connect/token-terms.ts";
import { scopeWords } from "./scope-words.ts";

function Caution({ client, redirect, project }: ConsentDescription) {
  if (!project) {
    return (
      <Notice tone="warn">
        For one hour, programs on this computer can do all that you can, with no agent limits. Allow
        it only if you just ran <code>proctor</code> yourself.
      </Notice>
    );
  }
  if (redirect.isLocal) {
    return <Notice>Any program here could use this name. Allow it only if you began this.</Notice>;
  }
  return client.publisher ? null : (
    <Notice tone="warn">
      The app chose its own name. Allow it only if you trust <strong>{redirect.host}</strong>.
    </Notice>
  );
}

function Question({ path, asked }: { path: string; asked: ConsentDescription }) {
  const { client, redirect, project } = asked;
  const suggested = asked.scopes.filter((scope) => scope.suggested).map(({ name }) => name);
  const [scopes, setScopes] = useState(suggested);
  const [days, setDays] = useState("30");

  async function decide(decision: object) {
    location.assign((await post<{ next: string }>(`${path}/decide`, decision)).next);
  }

  return (
    <Doorway title={project ? `Connect ${client.name}?` : "Act as yourself in a terminal?"}>
      <Facts
        facts={{
          Project: project,
          Organisation: asked.org,
          "Acting for": asked.person,
          "Published by": client.publisher,
          "Returns to": redirect.isLocal ? `This computer (${redirect.host})` : redirect.host,
        }}
      />
      <Caution {...asked} />
      <Form
        submit="Allow"
        disabled={scopes.length === 0}
        onSubmit={() => decide({ verdict: "allow", scopes, expiresInDays: Number(days) })}
        onCancel={() => void decide({ verdict: "deny" }).catch(toastError)}
      >
        {project && (
          <>
            <Checkboxes
              legend="What it may do"
              options={asked.scopes.map(({ name }) => ({ value: name, ...scopeWords(name) }))}
              value={scopes}
              onChange={setScopes}
            />
            <Select
              label="Stay connected for"
              hint="You can revoke it sooner, under Connect."
              options={lifetimes}
              value={days}
              onChange={setDays}
            />
          </>
        )}
      </Form>
    </Doorway>
  );
}

export default function Consent() {
  const { org } = useParams<{ org: string }>();
  const [search] = useSearchParams();
  const path = `/auth/${org}/consent/${encodeURIComponent(search.get("request") ?? "")}`;
  const { data, error } = useQuery({
    queryKey: [path],
    queryFn: () => post<ConsentDescription>(`${path}/describe`, {}),
    staleTime: Infinity,
  });
  if (data) return <Question path={path} asked={data} />;
  if (!error) return <Loading />;
  if (error instanceof Refused && error.status === 401) {
    const next = location.pathname + location.search;
    return <Redirect to={`/${org}/sign-in?${new URLSearchParams({ next })}`} replace />;
  }
  return (
    <Doorway title="This app cannot be connected">
      <Notice tone="bad">{error.message}</Notice>
    </Doorway>
  );
}
