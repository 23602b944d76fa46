import { Bot, User, Workflow } from "lucide-react";
import { Link } from "wouter";
import type { Output } from "../api/types.ts";
import { usePlace } from "../shell/place.ts";

type Writer = Output<"get_draft">["author"];

const icons = { person: User, agent: Bot, ci: Workflow };

export function nameOf({ via, client, person }: Writer): string {
  if (via === "person") return person;
  return `${via === "ci" ? "CI" : (client ?? "An agent")} for ${person}`;
}

/** Who or what wrote something. An agent links to its session. */
export function Author({ author }: { author: Writer }) {
  const { to } = usePlace();
  const Icon = icons[author.via];
  const name = nameOf(author);
  return (
    <span className="author">
      <Icon />
      {author.session ? <Link to={to(`agents/${author.session}`)}>{name}</Link> : name}
    </span>
  );
}
