import { Button } from "./button.tsx";
import { number } from "./format.ts";

export interface Paging {
  hasNextPage: boolean;
  fetchNextPage(): Promise<unknown>;
}

interface PagerProps {
  query: Paging;
  shown?: number;
  total?: number;
}

export function Pager({ query, shown, total }: PagerProps) {
  if (!query.hasNextPage) return null;
  return (
    <div className="pager">
      <Button onClick={() => query.fetchNextPage()}>Show more</Button>
      {shown !== undefined && total !== undefined && (
        <span className="muted">
          {number(shown)} of {number(total)}
        </span>
      )}
    </div>
  );
}
