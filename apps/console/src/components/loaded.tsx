import type { ReactNode } from "react";
import { Notice } from "./notice.tsx";

export function Loading() {
  return <div className="loading" role="progressbar" aria-label="Loading" />;
}

export interface Query<Data> {
  data: Data | undefined;
  error: Error | null;
}

interface LoadedProps<Data> {
  query: Query<Data>;
  children(data: Data): ReactNode;
}

/** When a later read fails, the last answer stays under the message, and so does any open form. */
export function Loaded<Data>({ query: { data, error }, children }: LoadedProps<Data>) {
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
