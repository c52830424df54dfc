import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

const BATCH = 24;

interface ListProps<Item> {
  label: string;
  items: readonly Item[];
  keyOf: (item: Item) => string;
  /** Cards side by side, in place of one to a row. */
  grid?: boolean;
  /** The search text and filters. When they change, the list starts again from its first batch. */
  filter?: string;
  empty?: ComponentChildren;
  /** Returns a `Card`. */
  children: (item: Item) => VNode;
}

/** Draws its items in batches, as the reader gets near them, so that a long list costs no more than a short one. */
export function List<Item>({ label, items, keyOf, grid, filter, empty, children }: ListProps<Item>): VNode {
  const [grown, setGrown] = useState({ filter, count: BATCH });
  const count = grown.filter === filter ? grown.count : BATCH;
  const end = useRef<HTMLDivElement>(null);
  const hasMore = count < items.length;
  useEffect(() => {
    if (grown.filter !== filter) setGrown({ filter, count });
    const grow = (entries: IntersectionObserverEntry[]): unknown =>
      entries.some(({ isIntersecting }) => isIntersecting) && setGrown({ filter, count: count + BATCH });
    // In a frame, the margin applies only with an explicit root.
    const observer = new IntersectionObserver(grow, { root: document, rootMargin: "600px" });
    if (end.current) observer.observe(end.current);
    return () => observer.disconnect();
  }, [filter, count, hasMore]);
  // An element that is passed again unchanged is not drawn again, so a new batch leaves the earlier ones alone.
  const drawn = useRef({ draw: children, rows: new Map<Item, VNode>() });
  if (drawn.current.draw !== children) drawn.current = { draw: children, rows: new Map() };
  const { rows } = drawn.current;
  const rowOf = (item: Item): VNode => {
    const row = rows.get(item) ?? <Fragment key={keyOf(item)}>{children(item)}</Fragment>;
    rows.set(item, row);
    return row;
  };
  if (!items.length) return <>{empty}</>;
  return (
    <div>
      <ul class={grid ? "cards grid" : "cards"} aria-label={label}>
        {items.slice(0, count).map(rowOf)}
      </ul>
      {hasMore && <div ref={end} />}
    </div>
  );
}

interface CardProps {
  title: string;
  /** What a click anywhere on the card does. */
  onOpen?: () => unknown;
  icon?: string;
  badges?: ComponentChildren;
  /** At most two lines are shown. */
  description?: string;
  /** A line of small facts. */
  meta?: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, onOpen, icon, badges, description, meta, actions, children }: CardProps): VNode {
  return (
    <li class="card">
      {icon && <Icon name={icon} />}
      <div class="card-body">
        <div class="row">
          {onOpen ? (
            <button type="button" class="card-title" onClick={() => void onOpen()}>
              {title}
            </button>
          ) : (
            <span class="card-title">{title}</span>
          )}
          {badges}
        </div>
        {description && <p class="card-description">{description}</p>}
        {children}
        {meta && <div class="row meta">{meta}</div>}
      </div>
      {actions && <div class="row card-actions">{actions}</div>}
    </li>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onInput: (text: string) => void;
}

export function SearchBox({ label, value, onInput }: SearchProps): VNode {
  return (
    <div class="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** The items whose text has every word of the query. */
export function matching<Item>(
  items: readonly Item[],
  query: string,
  textOf: (item: Item) => (string | undefined)[],
): Item[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return items.filter((item) => {
    const text = words.length ? textOf(item).join(" ").toLowerCase() : "";
    return words.every((word) => text.includes(word));
  });
}
