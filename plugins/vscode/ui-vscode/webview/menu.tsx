import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Icon } from "./icon.tsx";

export interface MenuItem {
  label: string;
  description?: string;
  icon?: string;
  /** On Enter or a click. */
  pick(): void;
  /** On Tab, where that differs. */
  complete?(): void;
}

/** A list above the composer, which keeps the focus. */
export function Menu({ items, active }: { items: MenuItem[]; active: number }): VNode {
  useLayoutEffect(() => {
    document.getElementById(`menu-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <ul id="menu" role="listbox" aria-label="Suggestions" tabIndex={0} onMouseDown={(event) => event.preventDefault()}>
      {items.map((item, index) => (
        <li
          key={index}
          id={`menu-${index}`}
          role="option"
          aria-selected={index === active}
          title={item.description}
          onClick={() => item.pick()}
        >
          {item.icon && <Icon name={item.icon} />}
          <span class="clipped label">{item.label}</span>
          <span class="clipped description">{item.description}</span>
        </li>
      ))}
    </ul>
  );
}
