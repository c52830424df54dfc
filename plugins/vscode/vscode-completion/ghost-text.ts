import {
  type CancellationToken,
  Disposable,
  type InlineCompletionContext,
  InlineCompletionItem,
  type InlineCompletionItemProvider,
  InlineCompletionTriggerKind,
  languages,
  type Position,
  Range,
  StatusBarAlignment,
  type TextDocument,
  window,
} from "vscode";
import { messageOf, recordOf } from "#kernel/api";
import { CODE_ASSIST } from "#kernel/contracts/code-assist";
import type { EditorUi } from "#kernel/contracts/editor";

const TIMEOUT_SECONDS = 20;

/** The provider, and its item in the status bar. A failure shows only there, since every key would repeat it. */
export class GhostText implements InlineCompletionItemProvider {
  private readonly status = window.createStatusBarItem("completions", StatusBarAlignment.Right);
  private readonly registration = languages.registerInlineCompletionItemProvider({ scheme: "file" }, this);
  private pending: AbortController | undefined;

  constructor(private readonly ui: EditorUi) {
    this.status.name = "SleepyCode Completions";
    this.status.command = "sleepycode.toggleCompletions";
    this.showState();
    this.status.show();
  }

  async provideInlineCompletionItems(
    document: TextDocument,
    position: Position,
    { triggerKind }: InlineCompletionContext,
    token: CancellationToken,
  ): Promise<InlineCompletionItem[]> {
    this.pending?.abort();
    const request = (this.pending = new AbortController());
    token.onCancellationRequested(() => request.abort());
    const timer = setTimeout(() => {
      if (!request.signal.aborted) this.showState(`The model did not answer within ${TIMEOUT_SECONDS} seconds.`);
      request.abort();
    }, TIMEOUT_SECONDS * 1000);
    try {
      const workspace = await this.ui.workspace();
      const lines = workspace.settings.get("autocompleteContextLines");
      const textOf = (range: Range): string => document.getText(range).replaceAll("\r\n", "\n");
      const excerpt = {
        path: document.uri.fsPath,
        before: textOf(new Range(Math.max(0, position.line - lines), 0, position.line, position.character)),
        after: textOf(new Range(position.line, position.character, position.line + lines + 1, 0)),
      };
      const atOnce = triggerKind === InlineCompletionTriggerKind.Invoke;
      const text = await (await workspace.get(CODE_ASSIST)).complete(excerpt, request.signal, { atOnce });
      if (!text) return [];
      this.showState();
      return [new InlineCompletionItem(text, new Range(position, position))];
    } catch (error) {
      const advice = this.ui.shownActions(recordOf(error)).map(({ label, line }) => `${label}: ${line}`);
      if (!request.signal.aborted) this.showState([messageOf(error), ...advice].join("\n"));
      return [];
    } finally {
      clearTimeout(timer);
    }
  }

  dispose(): void {
    this.pending?.abort();
    Disposable.from(this.status, this.registration).dispose();
  }

  private showState(failure?: string): void {
    const label = failure
      ? `SleepyCode's last completion failed: ${failure}`
      : "SleepyCode's inline completions are on.";
    this.status.text = `$(${failure ? "warning" : "sparkle"}) Completions`;
    this.status.tooltip = `${label}\nClick to turn completions off.`;
    this.status.accessibilityInformation = { label, role: "button" };
  }
}
