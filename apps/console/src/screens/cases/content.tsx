import "./cases.css";
import { createContext, use, type ReactNode } from "react";
import { Badge } from "../../components/badge.tsx";
import { revealedInProse } from "../../components/hidden-characters.ts";
import { Markdown } from "../../components/markdown.tsx";
import type { Content, Step } from "./values.ts";

/** Markdown can hold text that it does not show, so what a reviewer vouches for is shown as written. */
export const AsWritten = createContext(false);

function Prose({ children }: { children: string }) {
  return use(AsWritten) ? (
    <p className="prewrap">{revealedInProse(children)}</p>
  ) : (
    <Markdown>{children}</Markdown>
  );
}

export function Part({ name, children }: { name: string; children?: string }) {
  if (!children) return null;
  return (
    <div className="part">
      <span className="part-name">{name}</span>
      <Prose>{children}</Prose>
    </div>
  );
}

interface StepsProps {
  steps: Step[];
  /** What goes under a step, such as its result. Steps are counted from 1. */
  under?(step: number): ReactNode;
}

export function Steps({ steps, under }: StepsProps) {
  if (steps.length === 0) return <p className="muted">No steps.</p>;
  return (
    <ol className="steps">
      {steps.map(({ action, data, expected }, index) => (
        <li key={index}>
          <div className="step-texts">
            <div className="stack tight">
              <Prose>{action}</Prose>
              <Part name="Data">{data}</Part>
            </div>
            <div className="step-expected">
              <span className="unseen">Expected: </span>
              {expected ? <Prose>{expected}</Prose> : <em className="muted">No expected result</em>}
            </div>
          </div>
          {under?.(index + 1)}
        </li>
      ))}
    </ol>
  );
}

export function Labels({ of }: { of: Partial<Content> }) {
  const { priority, tags = [], requirements = [], fields = {} } = of;
  const labels = [
    ...(priority ? [`Priority: ${priority}`] : []),
    ...tags.map((tag) => `#${tag}`),
    ...requirements,
    ...Object.entries(fields).map(([name, value]) => `${name}: ${[value].flat().join(", ")}`),
  ];
  if (labels.length === 0) return null;
  return (
    <div className="row labels">
      {labels.map((label, index) => (
        <Badge key={index}>{revealedInProse(label)}</Badge>
      ))}
    </div>
  );
}

export function CaseContent({ of, under }: { of: Content } & Pick<StepsProps, "under">) {
  return (
    <>
      <Part name="Description">{of.description}</Part>
      <Part name="Preconditions">{of.preconditions}</Part>
      <Steps steps={of.steps} under={under} />
    </>
  );
}
