import { type ExtensionContext, version } from "vscode";
import { messageOf, type PluginContext } from "#kernel/api";
import { EDITOR_ACTIONS, EDITOR_UI } from "#kernel/contracts/editor";
import { EDITOR_KIT } from "#kernel/contracts/editor-kit";
import { EXTENSION_CONTEXT } from "#kernel/contracts/front-ends";
import { HOST } from "#kernel/contracts/kernel";
import { editorChecks } from "./editor.ts";
import { Trial } from "./trial.ts";

export function activate(context: PluginContext): void {
  const [host, ui, kit] = [context.get(HOST), context.get(EDITOR_UI), context.get(EDITOR_KIT)];
  const extension = context.get(EXTENSION_CONTEXT) as ExtensionContext;
  context.bind(EDITOR_ACTIONS, "smokeTest", async () => {
    const results = await ui.withDialogs(async (dialogs, signal) => {
      const trial = new Trial(host, signal);
      const checks = Object.entries({ ...editorChecks(host, ui, extension), ...trial.checks() });
      const found: { name: string; failure?: string }[] = [];
      try {
        for (const [name, check] of checks) {
          if (signal.aborted) return undefined;
          dialogs.progress(name, found.length / checks.length);
          found.push({ name, failure: await check().then(() => undefined, messageOf) });
        }
        return found;
      } finally {
        await trial.dispose();
      }
    });
    if (!results) return;
    const failed = results.filter(({ failure }) => failure !== undefined).length;
    const verdict = failed ? `${failed} of ${results.length} checks failed.` : `All ${results.length} checks passed.`;
    const report = [
      `SleepyCode ${host.version}, VS Code ${version}, Node ${process.versions.node}, ${process.platform} ${process.arch}`,
      verdict,
      "",
      ...results.map(({ name, failure }) =>
        failure === undefined ? `ok      ${name}` : `FAILED  ${name}: ${failure}`,
      ),
      "",
      "Your own model and settings were not used.",
      '"SleepyCode: Check the Set-up" looks at those.',
    ];
    await kit.showText("Smoke test.txt", report.join("\n"));
    kit.tell(verdict);
  });
}
