import { UserPlus, Users } from "lucide-react";
import { useState } from "react";
import { useOrgPages } from "../../api/hooks.ts";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { DialogButton } from "../../components/dialog.tsx";
import { Empty } from "../../components/empty.tsx";
import { SearchField } from "../../components/fields.tsx";
import { words } from "../../components/format.ts";
import { Section } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { Time } from "../../components/time.tsx";
import { useFilters } from "../../shell/place.ts";
import { Invite } from "./invite.tsx";
import { MemberDialog, type Member } from "./member.tsx";

function projectsOf({ role, projects }: Member) {
  if (role === "admin") return "Leads all";
  const held = projects.map((one) => `${one.project}: ${role === "auditor" ? "viewer" : one.role}`);
  return held.join(", ") || <span className="muted">None</span>;
}

export default function Members() {
  const [{ q = "" }, setFilters] = useFilters<"q">();
  const query = useOrgPages(
    "list_members",
    { query: q.trim() || undefined },
    { keepPrevious: true },
  );
  const [opened, setOpened] = useState<Member>();
  return (
    <Section
      title="Members"
      about="A change of role binds a person and their agents from the next call."
      actions={
        <>
          <SearchField label="Find a member" value={q} onChange={(q) => setFilters({ q })} />
          <DialogButton icon={UserPlus} dialog={(close) => <Invite onClose={close} />}>
            Invite people
          </DialogButton>
        </>
      }
    >
      <PagedTable
        label="Members"
        query={query}
        rowsOf={({ members }) => members}
        rowKey={({ email }) => email}
        empty={
          <Empty icon={Users} title="Nobody matches">
            Try part of an address, or invite them.
          </Empty>
        }
        columns={[
          {
            header: "Person",
            cell: ({ email, name }) => (
              <span className="prewrap">
                {name ?? email} {name && <span className="muted">{email}</span>}
              </span>
            ),
          },
          { header: "Role", cell: ({ role }) => words(role) },
          { header: "Projects", wideOnly: true, cell: projectsOf },
          {
            header: "Last signed in",
            wideOnly: true,
            cell: ({ signedInAt }) =>
              signedInAt ? <Time at={signedInAt} /> : <Badge tone="info">Invited</Badge>,
          },
          {
            header: "Manage",
            kind: "actions",
            cell: (member) => (
              <Button label={`Manage ${member.email}`} onClick={() => setOpened(member)}>
                Manage
              </Button>
            ),
          },
        ]}
      />
      {opened && <MemberDialog member={opened} onClose={() => setOpened(undefined)} />}
    </Section>
  );
}
