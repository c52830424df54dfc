import { languages } from "vscode";
import type { PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_STARTUP, EDITOR_UI } from "#kernel/contracts/editor";
import { CODE_ACTIONS, KINDS } from "./code-actions.ts";
import type { InlineEdits } from "./inline-edits.ts";

export function activate(context: PluginContext): void {
  const ui = context.get(EDITOR_UI);
  context.bind(EDITOR_STARTUP, "code-actions", () => {
    const registration = languages.registerCodeActionsProvider({ scheme: "file" }, CODE_ACTIONS, KINDS);
    context.onDispose(() => registration.dispose());
  });
  for (const name of ["askAboutSelection", "explainFile", "fixProblem", "explainProblem"] as const)
    context.bind(EDITOR_ACTIONS, name, async (...args) => (await import("./questions.ts"))[name](ui, args));

  let loaded: Promise<InlineEdits> | undefined;
  const edits = (): Promise<InlineEdits> =>
    (loaded ??= import("./inline-edits.ts").then(({ InlineEdits }) => new InlineEdits(ui)));
  context.onDispose(async () => (await loaded)?.dispose());
  context.bind(EDITOR_ACTIONS, "editSelection", async () => (await edits()).propose());
  context.bind(EDITOR_ACTIONS, "acceptDiff", async (clicked) => (await edits()).accept(clicked));
  context.bind(EDITOR_ACTIONS, "rejectDiff", async (clicked) => (await edits()).reject(clicked));
}
