// Shows a skill, or its update, in an editor before asking. A picker asks, because a modal would cover the text.
import { window } from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import type { EditorKit } from "#kernel/contracts/editor-kit";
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

export class Packages {
  constructor(
    private readonly ui: EditorUi,
    private readonly kit: EditorKit,
  ) {}

  async preview(source: string): Promise<SkillPackage | undefined> {
    const market = await this.market();
    const [skill] = await this.ui.withDialogs((dialogs, signal) => {
      dialogs.progress("Fetching the skill");
      const choose = async (folders: string[]): Promise<string[]> => {
        const folder = await dialogs.pick(
          "Which skill?",
          folders.map((value) => ({ value, label: value })),
        );
        return folder ? [folder] : [];
      };
      return market.preview(source, { signal, choose });
    });
    if (skill) await this.kit.showText(`${skill.name} (preview).md`, previewOf(skill));
    return skill;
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
      placeHolder: "Read it first: the agent will follow it",
      ignoreFocusOut: true,
    });
    if (!picked) return;
    await (await this.market()).install(skill, picked.where);
    this.kit.tell(`Installed ${skill.name}.`);
  }

  async update(name: string): Promise<void> {
    const market = await this.market();
    const update = await this.ui.withDialogs((dialogs, signal) => {
      dialogs.progress(`Checking ${name}`);
      return market.checkUpdate(name, signal);
    });
    if (!update.diff) return this.kit.tell(`${name} is up to date.`);
    await this.kit.showText(`${name} (update).diff`, update.diff);
    const choice = update.edited ? "Update, and lose my own changes" : "Update";
    if (!(await window.showQuickPick([choice], { title: `Update "${name}"?`, ignoreFocusOut: true }))) return;
    await market.applyUpdate(name, update);
    this.kit.tell(`Updated ${name}.`);
  }

  private async market(): Promise<Marketplace> {
    return (await this.ui.workspace()).get(MARKETPLACE);
  }
}
