import { useAllRows } from "../../api/hooks.ts";
import { Select } from "../../components/fields.tsx";

interface ReleaseSelectProps {
  /** The words for no release. */
  none: string;
  hideLabel?: boolean;
  /** A release's key, or empty. */
  value: string;
  onChange(key: string): void;
}

/** It shows nothing in a project without releases. */
export function ReleaseSelect({ none, ...select }: ReleaseSelectProps) {
  const releases = useAllRows("list_releases", {}, (page) => page.releases);
  if (releases.length === 0) return null;
  const options = releases.map(
    ({ key, name }) => [key, select.hideLabel ? `Release ${name}` : name] as const,
  );
  return <Select label="Release" options={[["", none], ...options]} {...select} />;
}
