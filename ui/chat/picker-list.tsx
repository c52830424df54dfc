import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PickerContent, PickerItem, PickerName } from "#kernel/contracts/chat";
import { post } from "./bridge.ts";
import { Icon } from "../icon.tsx";
import { type MenuItem, Options } from "./menu.tsx";
import { closePicker, openPicker } from "./open-picker.ts";
import { focusComposer } from "./store.ts";

function matching(choices: PickerItem[], filter: string): PickerItem[] {
  const words = filter.toLowerCase().split(/\s+/);
  return choices.filter(({ value, label }) => words.every((word) => `${value} ${label}`.toLowerCase().includes(word)));
}

function menuItem(picker: PickerName, { value, opens, isCurrent, icon, ...shown }: PickerItem): MenuItem {
  const pick = (): void => {
    if (opens) return openPicker(opens);
    post({ type: "pick", picker, value });
    closePicker();
    focusComposer();
  };
  return { ...shown, icon: icon ?? (isCurrent ? "check" : "blank"), isCurrent, pick };
}

/** `onEscape` gives the focus back to the button that opened it. */
export function PickerList({
  name,
  content,
  onEscape,
}: {
  name: PickerName;
  content: PickerContent;
  onEscape: () => void;
}): VNode {
  const { title, actions = [], problems = [], waiting, note, hasFilter } = content;
  const popup = useRef<HTMLDivElement>(null);
  const filter = useSignal("");
  // By value, so that choices which arrive later do not move the highlight.
  const highlighted = useSignal<string | undefined>(undefined);
  useLayoutEffect(() => popup.current?.querySelector<HTMLElement>("input, [role=listbox]")?.focus(), []);

  const choices = matching(content.choices, filter.value);
  const all = [...choices, ...actions];
  const items = all.map((item) => menuItem(name, item));
  const first = choices.find(({ isCurrent }) => isCurrent && !filter.value) ?? choices[0];
  const active = all.findIndex(({ value }) => value === (highlighted.value ?? first?.value));
  const activeId = active < 0 ? undefined : `picker-${active}`;

  const highlight = (index: number) => () => (highlighted.value = all.at(index % all.length)?.value);
  const keys: Partial<Record<string, () => unknown>> = {
    ArrowDown: highlight(active + 1),
    ArrowUp: highlight(Math.max(active, 0) - 1),
    Enter: () => items[active]?.pick(),
    Escape: onEscape,
    Tab: onEscape,
    ...(!hasFilter && { Home: highlight(0), End: highlight(-1), " ": () => items[active]?.pick() }),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isOurs = !event.isComposing && !(event.shiftKey && event.key === "Escape");
    const action = isOurs ? keys[event.key] : undefined;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  // Later, because the focus also leaves when this list is replaced by another.
  const closeIfLeft = (): void =>
    void setTimeout(
      () => popup.current && !(document.hasFocus() && popup.current.contains(document.activeElement)) && closePicker(),
    );

  return (
    <div
      ref={popup}
      class="popup picker-list"
      onKeyDown={onKeyDown}
      onFocusOut={closeIfLeft}
      onMouseDown={(event) => event.target instanceof HTMLInputElement || event.preventDefault()}
    >
      {hasFilter ? (
        <input
          role="combobox"
          aria-label={title}
          aria-expanded="true"
          aria-controls="picker"
          aria-activedescendant={activeId}
          placeholder={title}
          value={filter.value}
          onInput={({ currentTarget }) => ([filter.value, highlighted.value] = [currentTarget.value, undefined])}
        />
      ) : (
        <p class="option-heading">{title}</p>
      )}
      <div class="picker-status" aria-live="polite">
        {problems.map((problem) => (
          <p key={problem} class="notice">
            <Icon name="warning" />
            <span>{problem}</span>
          </p>
        ))}
        {waiting && <p class="muted">{waiting}</p>}
        {filter.value && !choices.length && !waiting && <p class="muted">Nothing matches the filter.</p>}
      </div>
      <div
        id="picker"
        role="listbox"
        aria-label={title}
        tabIndex={0}
        aria-activedescendant={hasFilter ? undefined : activeId}
      >
        <Options id="picker" items={items.slice(0, choices.length)} active={active} />
        {actions.length > 0 && (
          <div class="picker-actions">
            <Options id="picker" items={items.slice(choices.length)} start={choices.length} active={active} />
          </div>
        )}
      </div>
      {note && <p class="option-heading">{note}</p>}
    </div>
  );
}
