import "./cases.css";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import { useAllRows } from "../../api/hooks.ts";
import type { Output } from "../../api/types.ts";
import { Button } from "../../components/button.tsx";
import { number } from "../../components/format.ts";

type Suite = Output<"list_suites">["suites"][number];

const SEPARATOR = " > ";

export const suiteName = (path: string) => path.split(SEPARATOR).at(-1) ?? path;
export const suiteTrail = (path: string) => path.replaceAll(SEPARATOR, " › ");
export const isUnder = (path: string, parent: string) => path.startsWith(parent + SEPARATOR);

/** Every suite of the project, in tree order. */
export function useSuites(): Suite[] {
  return useAllRows("list_suites", {}, ({ suites }) => suites);
}

interface TreeProps {
  suites: Suite[];
  /** The branches down to this suite start open. */
  reveal?: string;
  children(suite: Suite): ReactNode;
}

export function SuiteTree({ suites, reveal = "", children }: TreeProps) {
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const byParent = useMemo(() => {
    const found = new Map<string, Suite[]>();
    for (const suite of suites) {
      const parent = suite.path.split(SEPARATOR).slice(0, -1).join(SEPARATOR);
      if (!found.get(parent)?.push(suite)) found.set(parent, [suite]);
    }
    return found;
  }, [suites]);

  function row(suite: Suite) {
    const { key, path, cases } = suite;
    const isOpen = chosen.get(path) ?? (reveal === path || isUnder(reveal, path));
    return (
      <li key={key}>
        <div className="tree-row">
          {byParent.has(path) ? (
            <Button
              variant="quiet"
              icon={isOpen ? ChevronDown : ChevronRight}
              label={`Suites in ${suiteName(path)}`}
              aria-expanded={isOpen}
              onClick={() => setChosen(new Map(chosen).set(path, !isOpen))}
            />
          ) : (
            <span className="tree-leaf" />
          )}
          {children(suite)}
          <span className="muted small">{number(cases)}</span>
        </div>
        {isOpen && branch(path)}
      </li>
    );
  }

  function branch(parent: string): ReactNode {
    const under = byParent.get(parent);
    return under && <ul className="tree">{under.map(row)}</ul>;
  }

  return branch("");
}
