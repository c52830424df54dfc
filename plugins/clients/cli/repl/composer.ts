import { Editor, matchesKey, type TUI } from "@mariozechner/pi-tui";
import type { Workspace } from "#kernel/contracts/kernel";
import { plain } from "../text.ts";
import { keptByBackspace } from "../tui/backspace.ts";
import { listTheme } from "../tui/prompts.ts";
import { PASTE_START, type Screen, type View } from "../tui/screen.ts";
import { completionFor } from "./completion.ts";

/** The editor turns tabs into spaces, which would spoil a pasted Makefile, so they wait in it as this symbol. */
const TAB_SYMBOL = "␉";

export interface ComposerOwner {
  readonly running: boolean;
  above(width: number): string[];
  below(): string[];
  submit(text: string, when: "now" | "afterwards"): void;
  stop(): void;
  quit(): void;
}

/** The REPL's live lines: the editor, and what its owner draws around it. */
export class Composer implements View {
  private readonly editor: Editor;

  constructor(
    screen: Screen,
    workspace: Workspace,
    private readonly owner: ComposerOwner,
  ) {
    const { paint } = screen.output;
    // The editor needs only this much of the library's own screen, which clears the scrollback on a resize.
    const host = { requestRender: () => screen.requestRender(), terminal: screen } as unknown as TUI;
    const theme = { borderColor: (text: string) => paint("dim", text), selectList: listTheme(paint) };
    this.editor = new Editor(host, theme, { autocompleteMaxVisible: 8 });
    this.editor.setAutocompleteProvider(completionFor(workspace));
    this.editor.onSubmit = (text) => this.submit(text, "now");
  }

  get isDrafting(): boolean {
    return this.editor.getText() !== "";
  }

  remember(text: string): void {
    this.editor.addToHistory(editable(text));
  }

  /** Puts text that was not sent back, before whatever has been typed since. */
  giveBack(text: string): void {
    this.editor.setText([editable(text), this.editor.getExpandedText()].filter(Boolean).join("\n"));
  }

  /** The text stays in the history. */
  clear(): void {
    this.editor.addToHistory(this.editor.getExpandedText());
    this.editor.setText("");
  }

  render(width: number): string[] {
    return [...this.owner.above(width), ...this.editor.render(width), ...this.owner.below()];
  }

  handleInput(key: string): void {
    const { editor, owner } = this;
    const text = editor.getExpandedText();
    if (key.startsWith(PASTE_START)) editor.handleInput(key.replaceAll("\t", TAB_SYMBOL));
    else if (editor.isShowingAutocomplete()) this.type(key);
    else if (matchesKey(key, "escape")) owner.stop();
    else if (matchesKey(key, "ctrl+d") && !text) owner.quit();
    else if (matchesKey(key, "tab") && owner.running && text && !text.startsWith("/")) {
      editor.setText("");
      this.submit(text.trim(), "afterwards");
    } else this.type(key);
  }

  private type(key: string): void {
    const { editor } = this;
    const { line, col } = editor.getCursor();
    const kept = keptByBackspace(key, editor.getLines()[line]?.slice(0, col) ?? "");
    editor.handleInput(key);
    if (kept) editor.handleInput(kept);
  }

  private submit(text: string, when: "now" | "afterwards"): void {
    if (!text) return;
    this.editor.addToHistory(text);
    this.owner.submit(text.replaceAll(TAB_SYMBOL, "\t"), when);
  }
}

function editable(text: string): string {
  return plain(text).replaceAll("\t", TAB_SYMBOL);
}
