import { existsSync } from "node:fs";
import { join } from "node:path";
import { inject, injectable, type PluginContext, saveFile } from "#kernel/api";
import { EDITOR_ACTIONS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit } from "#kernel/contracts/editor-kit";
import { HOST, type Host } from "#kernel/contracts/kernel";

@injectable()
class SettingsFile {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
  ) {}

  async open(): Promise<void> {
    const path = join(this.host.home, "settings.json");
    if (!existsSync(path)) await saveFile(path, "{\n}\n");
    await this.kit.openFile(path);
  }
}

export function activate(context: PluginContext): void {
  const file = context.create(SettingsFile);
  context.bind(EDITOR_ACTIONS, "settingsView.file", () => file.open());
}
