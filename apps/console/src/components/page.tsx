import { ChevronLeft } from "lucide-react";
import { Fragment, useEffect, type ReactNode } from "react";
import { Link } from "wouter";

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Proctor`;
  }, [title]);
}

interface Headed {
  title: string;
  /** A line under the title. */
  about?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export interface Back {
  to: string;
  label: string;
}

interface PageProps extends Headed {
  back?: Back;
  /** For forms and prose, which read badly when wide. */
  narrow?: boolean;
}

export function BackLink({ to, label }: Back) {
  return (
    <Link to={to} className="back">
      <ChevronLeft />
      {label}
    </Link>
  );
}

function Heading({ about, actions, children }: Omit<Headed, "title">) {
  return (
    <div className="heading">
      <div>
        {children}
        {about && <div className="muted">{about}</div>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Page({ title, about, actions, back, narrow, children }: PageProps) {
  useTitle(title);
  return (
    <div className={narrow ? "page narrow" : "page"}>
      <Heading {...{ about, actions }}>
        {back && <BackLink {...back} />}
        <h1>{title}</h1>
      </Heading>
      {children}
    </div>
  );
}

export function Section({ title, about, actions, children }: Headed) {
  return (
    <section className="stack tight">
      <Heading {...{ about, actions }}>
        <h2>{title}</h2>
      </Heading>
      {children}
    </section>
  );
}

/** Names and values. One without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  const given = Object.entries(facts).filter(([, value]) => value || value === 0);
  return (
    <dl className="facts">
      {given.map(([name, value]) => (
        <Fragment key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

/** Headline figures, side by side. */
export function Stats({ stats }: { stats: Record<string, ReactNode> }) {
  return (
    <dl className="stats">
      {Object.entries(stats).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
