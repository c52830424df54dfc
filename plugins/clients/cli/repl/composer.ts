import { Editor, matchesKey, type TUI } from "@mariozechner/pi-tui";
import type { Attachment } from "#kernel/contracts/events";
import type { Workspace } from "#kernel/contracts/kernel";
import { plain } from "../text.ts";
import { keptByBackspace } from "../tui/backspace.ts";
import { listTheme } from "../tui/prompts.ts";
import { PASTE_END, PASTE_START, type Screen, type View } from "../tui/screen.ts";
import { completionFor } from "./completion.ts";
import type { History } from "./history.ts";
import { HistorySearch } from "./history-search.ts";
import { imagePathsIn } from "./image-paths.ts";
import { PastedImages, withoutMarkers } from "./pasted-images.ts";

/** The editor turns tabs into spaces, which would spoil a pasted Makefile, so they wait in it as this symbol. */
const TAB_SYMBOL = "␉";
/** "![" starts a Markdown image. */
const SHELL_COMMAND = /^!(?!\[\S)/;

/** A message must not come back from the history as a shell command. The history would drop a leading space. */
export const asMessage = (text: string): string => text.replace(SHELL_COMMAND, "\\!");

export interface Message {
  text: string;
  attachments: Attachment[];
  when: "now" | "afterwards";
}

export interface ComposerOwner {
  readonly running: boolean;
  above(width: number): string[];
  below(): string[];
  submit(message: Message): void;
  runInShell(command: string): void;
  /** False if the key is not one of the owner's. */
  handleShortcut(key: string): boolean;
  report(error: unknown): void;
  stop(): void;
  quit(): void;
}

/** The REPL's live lines: the editor, and what its owner draws around it. */
export class Composer implements View {
  private readonly editor: Editor;
  private readonly images: PastedImages;
  private search: HistorySearch | undefined;
  private lastKey = "";
  /** The keys that came while an image or the user's editor was awaited, so that Enter does not send the draft without it. */
  private heldKeys: string[] | undefined;

  constructor(
    private readonly screen: Screen,
    private readonly workspace: Workspace,
    private readonly history: History,
    private readonly owner: ComposerOwner,
  ) {
    const { paint } = screen.output;
    // The editor needs only this much of the library's own screen, which clears the scrollback on a resize.
    const host = { requestRender: () => screen.requestRender(), terminal: screen } as unknown as TUI;
    const borderColor = (text: string): string => paint(this.isShellCommand ? "yellow" : "dim", text);
    this.editor = new Editor(host, { borderColor, selectList: listTheme(paint) }, { autocompleteMaxVisible: 8 });
    this.editor.setAutocompleteProvider(completionFor(workspace));
    this.images = new PastedImages(workspace);
  }

  get isDrafting(): boolean {
    return this.editor.getText() !== "" || this.search !== undefined || this.heldKeys !== undefined;
  }

  /** Only a "!" that the user can see counts, and not one inside a folded paste. */
  get isShellCommand(): boolean {
    return SHELL_COMMAND.test(this.editor.getText());
  }

  /** Adds a thread's prompts to the history, as its newest entries. */
  recall(prompts: string[]): void {
    for (const prompt of prompts) this.history.add(asMessage(withoutMarkers(prompt)));
    for (const text of this.history.entries) this.editor.addToHistory(editable(text));
  }

  remember(text: string): void {
    this.history.add(text);
    this.editor.addToHistory(editable(text));
  }

  /** Puts text that was not sent back, before whatever has been typed since. */
  giveBack(text: string): void {
    this.editor.setText([editable(asMessage(text)), this.editor.getExpandedText()].filter(Boolean).join("\n"));
  }

  /** The text stays in the history. */
  clear(): void {
    if (this.draft.trim()) this.remember(this.draft);
    this.editor.setText("");
  }

  /** False if no search was open. */
  closeSearch(): boolean {
    const wasOpen = this.search !== undefined;
    this.search = undefined;
    return wasOpen;
  }

  render(width: number): string[] {
    const input = this.search?.render(width) ?? [...this.editor.render(width), ...this.owner.below()];
    return [...this.owner.above(width), ...input];
  }

  handleInput(key: string): void {
    if (this.heldKeys) return void this.heldKeys.push(key);
    if (this.search) return this.search.handleInput(key);
    const { editor, owner } = this;
    const text = this.draft;
    const isEditChord = matchesKey(this.lastKey, "ctrl+x") && matchesKey(key, "ctrl+e");
    this.lastKey = key;
    if (owner.handleShortcut(key)) return;
    if (key.startsWith(PASTE_START)) this.paste(key);
    else if (matchesKey(key, "ctrl+g") || isEditChord) this.holdKeys(() => this.editOutside());
    else if (matchesKey(key, "ctrl+v") || matchesKey(key, "alt+v")) this.holdKeys(() => this.pasteClipboardImage());
    else if (matchesKey(key, "ctrl+r")) this.openSearch();
    else if (editor.isShowingAutocomplete()) this.type(key);
    else if (matchesKey(key, "escape")) owner.stop();
    else if (matchesKey(key, "ctrl+d") && !text) owner.quit();
    else if (matchesKey(key, "tab") && owner.running && text && !this.isCommand) {
      editor.setText("");
      this.submit(text.trim(), "afterwards");
    } else this.type(key);
  }

  private get draft(): string {
    return this.editor.getExpandedText().replaceAll(TAB_SYMBOL, "\t");
  }

  private get isCommand(): boolean {
    return this.isShellCommand || /^\/[\w:.-]*(?!\S)/.test(this.editor.getText());
  }

  private type(key: string): void {
    const { editor, isShellCommand } = this;
    const { line, col } = editor.getCursor();
    const kept = keptByBackspace(key, editor.getLines()[line]?.slice(0, col) ?? "");
    // The editor is already empty when it calls this.
    editor.onSubmit = (text) => this.submit(text.replaceAll(TAB_SYMBOL, "\t"), isShellCommand ? "shell" : "now");
    editor.handleInput(key);
    if (kept) editor.handleInput(kept);
  }

  private submit(text: string, when: Message["when"] | "shell"): void {
    if (!text) return;
    const entry = when === "shell" ? text : asMessage(text);
    this.remember(entry);
    if (when === "shell") this.owner.runInShell(text.slice(1).trim());
    else this.owner.submit({ text: text.replace(/^\\!/, "!"), attachments: this.images.mentionedIn(text), when });
    this.history.store(withoutMarkers(entry));
  }

  /** An image's path stays in the text, because the message may be about the file. */
  private paste(key: string): void {
    const { editor } = this;
    const pasted = key.slice(PASTE_START.length, -PASTE_END.length);
    const isArgument = this.isShellCommand || editor.getText().endsWith("@");
    const paths = isArgument ? [] : imagePathsIn(pasted, this.workspace.root);
    editor.handleInput(key.replaceAll("\t", TAB_SYMBOL));
    if (paths.length)
      this.holdKeys(async () => {
        if (!/\s$/.test(pasted)) editor.insertTextAtCursor(" ");
        for (const path of paths) editor.insertTextAtCursor(`${await this.images.addFile(path)} `);
      });
  }

  private async pasteClipboardImage(): Promise<void> {
    const content = await (await import("../programs/clipboard.ts")).clipboardImage(this.screen.output.env);
    this.editor.insertTextAtCursor(`${await this.images.addBytes(content)} `);
  }

  private async editOutside(): Promise<void> {
    const { draft } = this;
    const saved = await (await import("../programs/editor.ts")).editText(this.screen, draft, "message.md");
    if (saved !== undefined && saved !== draft) this.replaceDraft(saved.trimEnd());
  }

  private openSearch(): void {
    this.search = new HistorySearch(this.screen, this.history.entries.reverse(), (text) => {
      this.closeSearch();
      if (text !== undefined) this.replaceDraft(text);
    });
  }

  private replaceDraft(text: string): void {
    this.clear();
    this.editor.setText(editable(text));
  }

  private holdKeys(work: () => Promise<void>): void {
    const held: string[] = (this.heldKeys = []);
    void work()
      .catch((error: unknown) => {
        this.owner.report(error);
        // The user has yet to read the error, so what they typed ahead is kept but not sent.
        held.splice(0, held.length, ...held.filter((key) => !matchesKey(key, "enter")));
      })
      .then(() => {
        this.heldKeys = undefined;
        for (const key of held) this.handleInput(key);
        this.screen.requestRender();
      });
  }
}

function editable(text: string): string {
  return plain(text).replaceAll("\t", TAB_SYMBOL);
}
