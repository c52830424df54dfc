import { languages } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { CODE_ACTIONS, KINDS } from "./code-actions.ts";
import type { InlineEdits } from "./inline-edits.ts";

const QUESTIONS = ["askAboutSelection", "explainFile", "fixProblem", "explainProblem"] as const;

/** Loads the code of each command on first use. */
@injectable()
class SelectionCommands {
  private loaded: Promise<InlineEdits> | undefined;

  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  async ask(name: (typeof QUESTIONS)[number], args: unknown[]): Promise<void> {
    return (await import("./questions.ts"))[name](this.ui, args);
  }

  edits(): Promise<InlineEdits> {
    return (this.loaded ??= import("./inline-edits.ts").then(({ InlineEdits }) => new InlineEdits(this.ui)));
  }

  async dispose(): Promise<void> {
    (await this.loaded)?.dispose();
  }
}

export function activate(context: PluginContext): void {
  const selection = context.create(SelectionCommands);
  context.bind(EDITOR_STARTUP, "code-actions", () => {
    const registration = languages.registerCodeActionsProvider({ scheme: "file" }, CODE_ACTIONS, KINDS);
    context.onDispose(() => registration.dispose());
  });
  context.onDispose(() => selection.dispose());
  for (const name of QUESTIONS) context.bind(EDITOR_ACTIONS, name, (...args) => selection.ask(name, args));
  context.bind(EDITOR_ACTIONS, "editSelection", async () => (await selection.edits()).propose());
  context.bind(EDITOR_ACTIONS, "refineDiff", async (clicked) => (await selection.edits()).refine(clicked));
  context.bind(EDITOR_ACTIONS, "acceptDiff", async (clicked) => (await selection.edits()).accept(clicked));
  context.bind(EDITOR_ACTIONS, "rejectDiff", async (clicked) => (await selection.edits()).reject(clicked));
}
