import { Disposable, type TextDocument, workspace as editor } from "vscode";
import { inject, injectable, type PluginContext } from "#kernel/api";
import { EDITOR_STARTUP, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { HOST, type Host } from "#kernel/contracts/kernel";

/** Loads completion, hovers and problems when the user first opens one of SleepyCode's own files. */
@injectable()
class ConfigFileSupport {
  private readonly registrations: Disposable[] = [];
  private isLoaded = false;

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EDITOR_UI) private readonly ui: EditorUi,
  ) {}

  start(): void {
    this.registrations.push(editor.onDidOpenTextDocument((document) => this.loadFor(document)));
    for (const document of editor.textDocuments) this.loadFor(document);
  }

  dispose(): void {
    Disposable.from(...this.registrations).dispose();
  }

  private loadFor({ uri }: TextDocument): void {
    const { host, ui } = this;
    const isOurs = uri.path.includes("/.sleepycode/") || uri.fsPath.toLowerCase().startsWith(host.home.toLowerCase());
    if (this.isLoaded || uri.scheme !== "file" || !isOurs) return;
    this.isLoaded = true;
    Promise.all([import("./providers.ts"), import("./problems.ts")])
      .then(([{ registerProviders }, { markProblems }]) =>
        this.registrations.push(registerProviders(host, ui), markProblems(ui)),
      )
      .catch((error: unknown) => ui.report(error));
  }
}

export function activate(context: PluginContext): void {
  const support = context.create(ConfigFileSupport);
  context.onDispose(() => support.dispose());
  context.bind(EDITOR_STARTUP, "schemas", () => support.start());
}
