/** How far to scroll so that a span lies within a frame. */
const distance = (start: number, end: number) => Math.min(start, 0) + Math.max(end, 0);

/**
 * A `ref` that keeps a long `nav` scrolled to its current link. `scrollIntoView` would also move the
 * place where the Tab key starts.
 */
export function reveal(link: HTMLElement | null) {
  const nav = link?.closest("nav");
  if (!link || !nav) return;
  // Counts arrive later and push the link along, and a phone's menu has no size until it opens.
  const observer = new ResizeObserver(() => {
    const frame = nav.getBoundingClientRect();
    const { left, right, top, bottom } = link.getBoundingClientRect();
    nav.scrollBy(
      distance(left - frame.left, right - frame.right),
      distance(top - frame.top, bottom - frame.bottom),
    );
  });
  for (const element of [nav, ...nav.children]) observer.observe(element);
  return () => observer.disconnect();
}
