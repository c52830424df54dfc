import { type ExtensionContext, version } from "vscode";
import { inject, injectable, messageOf, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { editorChecks } from "./editor-checks.ts";
import { EngineChecks } from "./engine-checks.ts";

@injectable()
class SmokeTest {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EXTENSION_CONTEXT) private readonly extension: ExtensionContext,
  ) {}

  async run(): Promise<void> {
    const { host, ui, extension } = this;
    const results = await ui.withDialogs(async (dialogs, signal) => {
      const engine = new EngineChecks(host, signal);
      const checks = Object.entries({ ...editorChecks(host, ui, extension), ...engine.checks() });
      const found: { name: string; failure?: string }[] = [];
      try {
        for (const [name, check] of checks) {
          if (signal.aborted) return undefined;
          dialogs.progress(name, found.length / checks.length);
          found.push({ name, failure: await check().then(() => undefined, messageOf) });
        }
        return found;
      } finally {
        await engine.dispose();
      }
    });
    if (!results) return;
    const failed = results.filter(({ failure }) => failure !== undefined).length;
    const summary = failed ? `${failed} of ${results.length} checks failed.` : `All ${results.length} checks passed.`;
    const report = [
      `SleepyCode ${host.version}, VS Code ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`,
      summary,
      "",
      ...results.map(({ name, failure }) =>
        failure === undefined ? `ok      ${name}` : `FAILED  ${name}: ${failure}`,
      ),
      "",
      "Your own model and settings were not used.",
      'To check them, run "SleepyCode: Check Setup".',
    ];
    await ui.showText("Smoke test.txt", report.join("\n"));
    ui.notify(summary);
  }
}

export function activate(context: PluginContext): void {
  const smokeTest = context.create(SmokeTest);
  context.bind(EDITOR_ACTIONS, "smokeTest", () => smokeTest.run());
}
