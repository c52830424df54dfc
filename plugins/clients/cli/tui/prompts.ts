import { fuzzyFilter, matchesKey, SelectList, type SelectListTheme } from "@mariozechner/pi-tui";
import type { Choice, InputOptions } from "#kernel/contracts/commands";
import type { Paint } from "../output.ts";
import { plain } from "../text.ts";
import { AnswerKeys } from "./answer-keys.ts";
import { TextField } from "./backspace.ts";
import { PASTE_START, type Screen, type View } from "./screen.ts";

const VISIBLE_CHOICES = 10;
const SETTLE_MS = 250;

export function listTheme(paint: Paint): SelectListTheme {
  const dim = (text: string): string => paint("dim", text);
  const chosen = (text: string): string => paint("cyan", text);
  return { selectedPrefix: chosen, selectedText: chosen, description: dim, scrollInfo: dim, noMatch: dim };
}

/** Text that is there as typed, in a label or a description, comes before letters that are scattered over a label. */
function matching<Item extends Required<Choice>>(items: Item[], query: string): Item[] {
  const has = (text: string): boolean => text.toLowerCase().includes(query.trim().toLowerCase());
  const byLabel = fuzzyFilter(items, query, ({ label }) => label);
  const described = items.filter(({ description }) => has(description));
  return [...new Set([...byLabel.filter(({ label }) => has(label)), ...described, ...byLabel])];
}

export interface KeyOptions {
  /** Says how to answer. */
  hint?: string;
  /** Nothing waits for the answer, so a message that is being typed needs no warning. */
  isOptional?: boolean;
}

/** Questions on a screen. Each returns undefined on Escape, or once `signal` fires. */
export class Prompts {
  /** What was in the text field when `signal` took it away. */
  unsent = "";
  private readonly paint: Paint;

  constructor(
    private readonly screen: Screen,
    private readonly signal: AbortSignal,
    /** Over a chat, Ctrl-D in an empty field and a slash in a list go to the chat's editor, so the user can leave. */
    private readonly place = { isOverChat: false },
  ) {
    this.paint = screen.output.paint;
  }

  /** A key that was already on its way, or that belongs to a message being typed, is not an answer. "" is Enter. */
  key(question: string, keys: string[], options: KeyOptions = {}): Promise<string | undefined> {
    const { screen, paint } = this;
    let settled = false;
    setTimeout(() => {
      settled = true;
      screen.requestRender();
    }, SETTLE_MS);
    // With no editor, stray text still has to go somewhere, or its last letter would answer.
    const stray = new TextField();
    stray.onSubmit = () => stray.setValue("");
    return this.ask<string>((answer, beneath) => {
      const message = (key: string): void => (beneath() ?? stray).handleInput(key);
      const reader = new AnswerKeys(keys, { answer, message });
      const below = (width: number): string[] => {
        if (reader.held) return [`> ${reader.held}  ${paint("dim", reader.meant ? "Press Enter to answer." : "")}`];
        if (stray.getValue())
          return [...stray.render(width), paint("yellow", "That is not one of the answers. Press Enter to clear it.")];
        const editor = beneath()?.render(width);
        const hint = `${options.hint ?? "Type a letter, then press Enter."}${editor ? " To write a message instead, keep typing." : ""}`;
        return [...screen.wrap(paint("dim", hint)), ...(editor ?? [])];
      };
      return {
        render: (width) => (settled ? [...screen.wrap(question), ...below(width)] : (beneath()?.render(width) ?? [""])),
        handleInput: (key) => (settled && !stray.getValue() ? reader.press(key) : message(key)),
      };
    }, options);
  }

  /** Undefined if the user cancels. */
  async confirm(question: string, options?: KeyOptions): Promise<boolean | undefined> {
    const asked = this.paint("bold", plain(question));
    const key = await this.key(`${asked} ${this.paint("dim", "[y/N]")}`, ["y", "n", ""], options);
    this.screen.output.lines([`${asked} ${key === "y" ? "yes" : "no"}`]);
    return key === undefined ? undefined : key === "y";
  }

  async input(question: string, { secret, initial, signal }: InputOptions = {}): Promise<string | undefined> {
    const asked = this.paint("bold", plain(question));
    const field = new TextField();
    if (initial) field.handleInput(`${PASTE_START}${plain(initial)}\x1b[201~`);
    const text = await this.ask<string>(
      (answer, beneath) => {
        field.onSubmit = answer;
        return {
          render: (width) => [
            ...this.screen.wrap(asked),
            ...(secret ? [`> ${"•".repeat(Math.min(field.getValue().length, width - 3))}`] : field.render(width)),
          ],
          handleInput: (key) =>
            ((this.isForChat(field, matchesKey(key, "ctrl+d")) && beneath()) || field).handleInput(key),
        };
      },
      { withdrawn: signal },
    );
    if (text === undefined && this.signal.aborted) this.unsent = field.getValue();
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
    const filter = new TextField();
    const listOf = (query: string): SelectList =>
      new SelectList(
        matching(items, query),
        VISIBLE_CHOICES,
        { ...listTheme(this.paint), noMatch: () => "  Nothing matches." },
        { minPrimaryColumnWidth: 12, maxPrimaryColumnWidth: 60 },
      );
    let list = listOf("");
    const item = await this.ask<{ value: string; label: string }>((answer, beneath) => ({
      render: (width) => [
        ...this.screen.wrap(asked),
        ...(filter.getValue() ? filter.render(width) : []),
        ...list.render(width),
        this.paint("dim", "↑↓ move · type to filter · Enter choose · Esc cancel"),
      ],
      handleInput: (key) => {
        const isLeaving = matchesKey(key, "ctrl+d") || key.replace(PASTE_START, "").startsWith("/");
        if (this.isForChat(filter, isLeaving)) return beneath()?.handleInput(key);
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

  async edit(text: string, fileName: string): Promise<string | undefined> {
    if (this.signal.aborted) return undefined;
    return (await import("../programs/editor.ts")).editText(this.screen, text, fileName);
  }

  private isForChat(field: TextField, isChatKey: boolean): boolean {
    return isChatKey && this.place.isOverChat && !field.getValue();
  }

  /** Whatever is being typed when a question comes up keeps the keys until it is finished. */
  private ask<Answer>(
    build: (answer: (value: Answer) => void, beneath: () => View | undefined) => View,
    { withdrawn, isOptional }: { withdrawn?: AbortSignal; isOptional?: boolean } = {},
  ): Promise<Answer | undefined> {
    const { screen, paint } = this;
    const signal = withdrawn ? AbortSignal.any([this.signal, withdrawn]) : this.signal;
    if (signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const dismiss = (): void => finish(undefined);
      const finish = (value: Answer | undefined): void => {
        signal.removeEventListener("abort", dismiss);
        hide();
        resolve(value);
      };
      const beneath = (): View | undefined => screen.beneath(view);
      const draft = (): View | undefined => (beneath()?.isDrafting ? beneath() : undefined);
      const question = build(finish, beneath);
      const hint = paint("yellow", "A question is waiting. Send or clear your message to answer it.");
      const view: View = {
        // A question that must be answered does not wait for one that need not be.
        get isDrafting() {
          return !isOptional || draft() !== undefined;
        },
        render(width) {
          const typing = draft()?.render(width);
          return typing ? [...(isOptional ? [] : screen.wrap(hint)), ...typing] : question.render(width);
        },
        handleInput: (key) =>
          !draft() && matchesKey(key, "escape") ? dismiss() : (draft() ?? question).handleInput(key),
      };
      const hide = screen.show(view);
      signal.addEventListener("abort", dismiss);
    });
  }
}
