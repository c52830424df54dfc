// Shows a skill, or its update, in an editor before asking. A picker asks, because a modal would cover the text.
import { window } from "vscode";
import { inject, injectable } from "#kernel/api";
import { EDITOR_UI, type EditorUi } from "#kernel/contracts/editor";
import { MARKETPLACE, type Marketplace, type SkillPackage } from "#kernel/contracts/marketplace";

function previewOf({ name, description, source, commit, files, notes, instructions }: SkillPackage): string {
  return [
    `# ${name}`,
    description,
    `Source: ${source}${commit ? `, commit ${commit.slice(0, 12)}` : ""}`,
    files
      .map(({ path, content, executable }) => `- ${path} (${content.length} bytes${executable ? ", executable" : ""})`)
      .join("\n"),
    ...notes,
    "---",
    instructions,
  ].join("\n\n");
}

@injectable()
export class SkillInstaller {
  constructor(@inject(EDITOR_UI) private readonly ui: EditorUi) {}

  async preview(source: string): Promise<SkillPackage | undefined> {
    const market = await this.market();
    const [skill] = await this.ui.withDialogs((dialogs, signal) => {
      dialogs.progress("Fetching the skill");
      const choose = async (folders: string[]): Promise<string[]> => {
        const folder = await dialogs.pick(
          "Choose a skill",
          folders.map((value) => ({ value, label: value })),
        );
        return folder ? [folder] : [];
      };
      return market.preview(source, { signal, choose });
    });
    if (skill) await this.ui.showText(`${skill.name} (preview).md`, previewOf(skill));
    return skill;
  }

  async askAndInstall(): Promise<void> {
    const prompt = "Enter owner/repo, a GitHub or SkillsMP link, a git URL or a folder";
    const source = await window.showInputBox({ prompt, ignoreFocusOut: true });
    if (source?.trim()) await this.install(source.trim());
  }

  async install(source: string): Promise<void> {
    const skill = await this.preview(source);
    if (!skill) return;
    const places = [
      { label: "Install for every folder", where: "user" },
      { label: "Install in this folder only", where: "workspace" },
    ] as const;
    const picked = await window.showQuickPick(places, {
      title: `Install "${skill.name}"?`,
      placeHolder: "Read the skill first, because the agent will follow its instructions",
      ignoreFocusOut: true,
    });
    if (!picked) return;
    await (await this.market()).install(skill, picked.where);
    this.ui.notify(`Installed ${skill.name}.`);
  }

  async update(name: string): Promise<void> {
    const market = await this.market();
    const update = await this.ui.withDialogs((dialogs, signal) => {
      dialogs.progress(`Checking ${name}`);
      return market.checkUpdate(name, signal);
    });
    if (!update.diff) return this.ui.notify(`${name} is up to date.`);
    await this.ui.showText(`${name} (update).diff`, update.diff);
    const choice = update.edited ? "Update and discard my changes" : "Update";
    if (!(await window.showQuickPick([choice], { title: `Update "${name}"?`, ignoreFocusOut: true }))) return;
    await market.applyUpdate(name, update);
    this.ui.notify(`Updated ${name}.`);
  }

  private async market(): Promise<Marketplace> {
    return (await this.ui.workspace()).get(MARKETPLACE);
  }
}
