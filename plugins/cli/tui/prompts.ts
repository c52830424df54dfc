import { fuzzyFilter, Input, matchesKey, SelectList, type SelectListTheme } from "@mariozechner/pi-tui";
import type { Choice } from "#kernel/contracts/commands";
import type { Paint } from "../output.ts";
import { plain } from "../text.ts";
import { PASTE_START, type Screen, type View } from "./screen.ts";

const VISIBLE_CHOICES = 10;
const SETTLE_MS = 250;

/** A view with text in progress, which keeps the keys when a one-key question comes up. */
export interface Draft extends View {
  readonly isDrafting: boolean;
}

export function listTheme(paint: Paint): SelectListTheme {
  const dim = (text: string): string => paint("dim", text);
  const chosen = (text: string): string => paint("cyan", text);
  return { selectedPrefix: chosen, selectedText: chosen, description: dim, scrollInfo: dim, noMatch: dim };
}

/** Questions on a screen. Each gives undefined on Escape, or once `signal` fires. */
export class Prompts {
  private readonly paint: Paint;

  constructor(
    private readonly screen: Screen,
    private readonly signal: AbortSignal,
  ) {
    this.paint = screen.output.paint;
  }

  /** A key that was already on its way, or that belongs to a message being typed, is no answer. */
  key(question: string, keys: string[]): Promise<string | undefined> {
    const { screen, paint } = this;
    let settled = false;
    setTimeout(() => {
      settled = true;
      screen.requestRender();
    }, SETTLE_MS);
    return this.ask<string>((answer) => {
      const beneath = (): Partial<Draft> => screen.beneath(view) ?? {};
      const view: View = {
        render(width) {
          if (!beneath().isDrafting) return settled ? screen.wrap(question) : [""];
          const hint = paint("yellow", "A question is waiting. Send or clear your message to answer it.");
          return [...screen.wrap(hint), ...(beneath().render?.(width) ?? [])];
        },
        handleInput(key) {
          if (!settled || beneath().isDrafting) beneath().handleInput?.(key);
          else if (keys.includes(key.toLowerCase())) answer(key.toLowerCase());
          // The start of a message, whose later letters must not answer.
          else if (/^[^\s\p{C}]/u.test(key) || key.startsWith(PASTE_START)) beneath().handleInput?.(key);
        },
      };
      return view;
    });
  }

  async confirm(question: string): Promise<boolean> {
    const asked = this.paint("bold", plain(question));
    const yes = (await this.key(`${asked} ${this.paint("dim", "[y/N]")}`, ["y", "n", "\r"])) === "y";
    this.screen.output.lines([`${asked} ${yes ? "yes" : "no"}`]);
    return yes;
  }

  async input(question: string, { secret = false, initial = "" } = {}): Promise<string | undefined> {
    const asked = this.paint("bold", plain(question));
    const field = new Input();
    if (initial) field.handleInput(`${PASTE_START}${plain(initial)}\x1b[201~`);
    const text = await this.ask<string>((answer) => {
      field.onSubmit = answer;
      return {
        render: (width) => [
          ...this.screen.wrap(asked),
          ...(secret ? [`> ${"•".repeat(Math.min(field.getValue().length, width - 3))}`] : field.render(width)),
        ],
        handleInput: (key) => field.handleInput(key),
      };
    });
    if (text !== undefined) this.screen.output.lines([`${asked} ${secret ? "(hidden)" : plain(text)}`]);
    return text;
  }

  async pick(question: string, choices: Choice[]): Promise<string | undefined> {
    const asked = this.paint("bold", plain(question));
    const oneLine = (text: string): string => plain(text).replace(/\s+/g, " ");
    const items = choices.map(({ value, label, description = "" }) => ({
      value,
      label: oneLine(label),
      description: oneLine(description),
    }));
    const filter = new Input();
    const listOf = (query: string): SelectList =>
      new SelectList(
        fuzzyFilter(items, query, ({ label }) => label),
        VISIBLE_CHOICES,
        { ...listTheme(this.paint), noMatch: () => "  Nothing matches." },
        { minPrimaryColumnWidth: 12, maxPrimaryColumnWidth: 60 },
      );
    let list = listOf("");
    const item = await this.ask<{ value: string; label: string }>((answer) => ({
      render: (width) => [
        ...this.screen.wrap(asked),
        ...(filter.getValue() ? filter.render(width) : []),
        ...list.render(width),
        this.paint("dim", "↑↓ move · type to filter · Enter choose · Esc cancel"),
      ],
      handleInput(key) {
        const selected = list.getSelectedItem();
        if (matchesKey(key, "enter")) return selected ? answer(selected) : undefined;
        if (matchesKey(key, "up") || matchesKey(key, "down")) return list.handleInput(key);
        filter.handleInput(key);
        list = listOf(filter.getValue());
      },
    }));
    if (item) this.screen.output.lines([`${asked} ${item.label}`]);
    return item?.value;
  }

  private ask<Answer>(build: (answer: (value: Answer) => void) => View): Promise<Answer | undefined> {
    const { screen, signal } = this;
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const dismiss = (): void => finish(undefined);
      const finish = (value: Answer | undefined): void => {
        signal.removeEventListener("abort", dismiss);
        hide();
        resolve(value);
      };
      const view = build(finish);
      const handleInput = view.handleInput.bind(view);
      view.handleInput = (key) => (matchesKey(key, "escape") ? dismiss() : handleInput(key));
      const hide = screen.show(view);
      signal.addEventListener("abort", dismiss);
    });
  }
}
