import type { ReactNode } from "react";
import { useLocation } from "wouter";
import { useApi } from "../api/hooks.ts";
import { usePlace } from "../shell/place.ts";
import { ConfirmButton } from "./dialog.tsx";

interface RemoveProps {
  verb: string;
  name: string;
  remove(): Promise<unknown>;
  /** The project's page to go to afterwards. */
  leaveFor: string;
  children: ReactNode;
}

/** Removes what the page shows. It leaves before anything is read again, which would find nothing. */
export function RemoveButton({ verb, name, remove, leaveFor, children }: RemoveProps) {
  const { refresh } = useApi();
  const { to } = usePlace();
  const [, navigate] = useLocation();
  async function removeAndLeave() {
    await remove();
    navigate(to(leaveFor));
    void refresh();
  }
  return (
    <ConfirmButton verb={verb} title={`${verb} ${name}?`} danger onSubmit={removeAndLeave}>
      <p>{children}</p>
    </ConfirmButton>
  );
}
