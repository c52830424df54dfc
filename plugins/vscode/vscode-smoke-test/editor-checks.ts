// The checks that need the editor.
import { ok } from "node:assert";
import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { commands, type ExtensionContext, ViewColumn, window } from "vscode";
import { EDITOR_ACTIONS, EDITOR_VIEWS, type EditorUi } from "#kernel/contracts/editor";
import type { Host } from "#kernel/contracts/kernel";
import { PAGE_LIST } from "#kernel/contracts/pages";

const PAGE_SECONDS = 30;
const SECRET = "smoke-test";

export function editorChecks(
  host: Host,
  ui: EditorUi,
  { extension, secrets }: ExtensionContext,
): Record<string, () => Promise<void>> {
  return {
    async "Registers its commands"() {
      const known = await commands.getCommands();
      const { contributes } = extension.packageJSON as { contributes: { commands: { command: string }[] } };
      const missing = contributes.commands.map(({ command }) => command).filter((command) => !known.includes(command));
      ok(!missing.length, `These commands are missing: ${missing.join(", ")}`);
    },
    async "Loads the code of its views and commands"() {
      const actions = (await host.contributions(EDITOR_ACTIONS)).filter(({ data }) => !data.page);
      const pages = await (await ui.workspace().catch(() => undefined))?.contributions(PAGE_LIST);
      for (const each of [...(await host.contributions(EDITOR_VIEWS)), ...actions, ...(pages ?? [])]) await each.load();
    },
    async "Stores a secret"() {
      const value = randomUUID();
      await secrets.store(SECRET, value);
      const kept = await secrets.get(SECRET);
      await secrets.delete(SECRET);
      ok(kept === value, "VS Code's secret storage did not return the stored value.");
    },
    async "Starts the chat's page"() {
      const panel = window.createWebviewPanel("sleepycode.smoke-test", "Smoke Test", {
        viewColumn: ViewColumn.Active,
        preserveFocus: true,
      });
      const answered = new Promise((resolve) => panel.webview.onDidReceiveMessage(resolve));
      ui.loadPage(panel.webview, "ui-vscode");
      const answer = await Promise.race([answered, delay(PAGE_SECONDS * 1000, undefined, { ref: false })]);
      panel.dispose();
      ok(answer, `The page's script did not answer within ${PAGE_SECONDS} seconds.`);
    },
  };
}
