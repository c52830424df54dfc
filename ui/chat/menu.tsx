import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Icon } from "../icon.tsx";

export interface MenuItem {
  label: string;
  description?: string;
  icon?: string;
  /** The heading above it and its neighbours in the same group. */
  group?: string;
  /** It is what is chosen now. */
  isCurrent?: boolean;
  /** On Enter or a click. */
  pick(): void;
  /** On Tab, where that differs. */
  complete?(): void;
}

interface Props {
  /** The options' ids are this and their index. */
  id: string;
  items: MenuItem[];
  active: number;
  /** The index of `items[0]`, when a listbox has several runs of options. */
  start?: number;
}

/** The content of a listbox. */
export function Options({ id, items, active, start = 0 }: Props): VNode {
  useLayoutEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active, items.length]);
  const groups: { heading?: string; options: VNode[] }[] = [];
  for (const [offset, item] of items.entries()) {
    const index = start + offset;
    if (!offset || item.group !== groups.at(-1)?.heading) groups.push({ heading: item.group, options: [] });
    groups.at(-1)?.options.push(
      <div
        key={index}
        id={`${id}-${index}`}
        class="option"
        role="option"
        aria-selected={index === active}
        aria-current={item.isCurrent || undefined}
        title={item.description}
        onClick={() => item.pick()}
      >
        {item.icon && <Icon name={item.icon} />}
        <span class="clipped label">{item.label}</span>
        {item.description && <span class="clipped description">{item.description}</span>}
      </div>,
    );
  }
  return (
    <>
      {groups.map(({ heading, options }, index) => (
        <div key={index} role="group" aria-label={heading}>
          {heading && (
            <div class="option-heading clipped" aria-hidden="true">
              {heading}
            </div>
          )}
          {options}
        </div>
      ))}
    </>
  );
}

/** A list above the composer, which keeps the focus. */
export function Menu({ items, active }: { items: MenuItem[]; active: number }): VNode {
  return (
    <div
      id="menu"
      class="popup"
      role="listbox"
      aria-label="Suggestions"
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
    >
      <Options id="menu" items={items} active={active} />
    </div>
  );
}
