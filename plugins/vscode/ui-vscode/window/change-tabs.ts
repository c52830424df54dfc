import { join } from "node:path";
import { commands, type Disposable, type Tab, Uri, window, workspace } from "vscode";
import { asUtf8 } from "#kernel/api";
import type { PreviewedFile } from "#kernel/contracts/worktrees";

const SCHEME = "sleepycode-merge";
const WITHHELD = {
  protected: "This file is protected, so its contents are not shown.",
  large: "This file is too large to show here.",
};

function textOf({ withheld }: PreviewedFile, content: Buffer, side: "before" | "after"): string {
  if (withheld) return `${WITHHELD[withheld]} (${side} the change)`;
  const utf8 = asUtf8(content);
  return utf8.includes(0) ? `Binary file, ${content.length} bytes ${side} the change.` : new TextDecoder().decode(utf8);
}

/** Shows changed files in VS Code's multi-file diff editor, read-only and as they were when it opened. */
export class ChangeTabs {
  /** For each title, the text at each address. */
  private readonly texts = new Map<string, Map<string, string>>();
  private readonly provider: Disposable = workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: (address) =>
      this.texts.get(new URLSearchParams(address.query).get("title") ?? "")?.get(address.toString()),
  });

  async show(title: string, root: string, files: PreviewedFile[]): Promise<void> {
    await this.close(title);
    const texts = new Map<string, string>();
    // VS Code keeps a document for a while after its tab has closed, so each showing has addresses of its own.
    const query = new URLSearchParams({ title, at: String(Date.now()) }).toString();
    const addressOf = (file: PreviewedFile, side: "before" | "after", path = file.path): Uri | undefined => {
      const content = file[side];
      if (!content) return undefined;
      const address = Uri.file(join(root, path)).with({ scheme: SCHEME, query, fragment: side });
      texts.set(address.toString(), textOf(file, content, side));
      return address;
    };
    const sides = files.map((file) => [
      Uri.file(join(root, file.path)),
      addressOf(file, "before", file.movedFrom),
      addressOf(file, "after"),
    ]);
    this.texts.set(title, texts);
    await commands.executeCommand("vscode.changes", title, sides);
  }

  async close(title: string): Promise<void> {
    // The stable API has no type for this kind of tab. VS Code adds the number of files to its title.
    const isOurs = ({ label }: Tab): boolean => label.startsWith(title);
    await window.tabGroups.close(
      window.tabGroups.all.flatMap(({ tabs }) => tabs.filter(isOurs)),
      true,
    );
    this.texts.delete(title);
  }

  dispose(): void {
    this.provider.dispose();
  }
}
