import { Link } from "wouter";
import { usePlace } from "../shell/place.ts";

/** Links to the pages of these keys, such as `defects/DEF-1`. */
export function Keys({ page, keys }: { page: string; keys: string[] }) {
  const { to } = usePlace();
  return (
    <span className="keys">
      {keys.map((key) => (
        <Link key={key} className="key" to={to(`${page}/${key}`)}>
          {key}
        </Link>
      ))}
    </span>
  );
}
