import { Bell, CheckCheck } from "lucide-react";
import { Link } from "wouter";
import { useOrgApi, useOrgPages } from "../../api/hooks.ts";
import { Badge } from "../../components/badge.tsx";
import { Button } from "../../components/button.tsx";
import { timeColumn } from "../../components/columns.tsx";
import { Empty } from "../../components/empty.tsx";
import { Page } from "../../components/page.tsx";
import { PagedTable } from "../../components/paged-table.tsx";
import { toastError } from "../../components/toast.tsx";
import { ByEmail } from "./by-email.tsx";

export default function Notifications() {
  const api = useOrgApi();
  const query = useOrgPages("list_notifications", {});
  const markRead = (ids?: number[]) => api.write("mark_notifications_read", { ids });
  return (
    <Page
      title="Notifications"
      narrow
      actions={
        !!query.data?.[0]?.unread && (
          <Button icon={CheckCheck} onClick={() => markRead()}>
            Mark all as read
          </Button>
        )
      }
    >
      <ByEmail />
      <PagedTable
        label="Notifications"
        query={query}
        rowsOf={({ notifications }) => notifications}
        rowKey={({ id }) => id}
        empty={
          <Empty icon={Bell} title="Nothing needs you">
            You hear here when one of your agents is stopped, or when work is assigned to you.
          </Empty>
        }
        columns={[
          {
            header: "What happened",
            cell: ({ id, path, message, read }) => (
              <>
                {!read && <Badge tone="info">New</Badge>}{" "}
                <Link
                  className={read ? "row-link muted" : "row-link"}
                  to={path}
                  onClick={() => void (read || markRead([id]).catch(toastError))}
                >
                  {message}
                </Link>
              </>
            ),
          },
          timeColumn("When", "time"),
        ]}
      />
    </Page>
  );
}
