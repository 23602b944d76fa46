import "./split.css";
import { useEffect, useRef, type ReactNode } from "react";
import { BackLink, type Back } from "./page.tsx";

interface SplitProps {
  list: ReactNode;
  /** Names what `children` shows. When it changes, the list scrolls to its `aria-current` row. */
  current?: string;
  /** At phone width one side shows: the list, or, when this is set, the detail and a way back. */
  back?: Back;
  children: ReactNode;
}

/** A list beside the detail of one of its rows. It fills what is left of the page. */
export function Split({ list, current, back, children }: SplitProps) {
  const rows = useRef<HTMLDivElement>(null);
  useEffect(() => {
    rows.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <div className="split" data-side={back ? "detail" : "list"}>
      <div className="split-list" ref={rows}>
        {list}
      </div>
      <div className="split-detail" key={current} role="group" aria-label="Detail" tabIndex={0}>
        {back && <BackLink {...back} />}
        {children}
      </div>
    </div>
  );
}
