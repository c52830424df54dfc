// Opens a turn's changes, or the pending ones, in VS Code's diff editors.
import { basename, join } from "node:path";
import { commands, EventEmitter, type TextDocumentContentProvider, Uri, window, workspace as editor } from "vscode";
import { asUtf8 } from "#kernel/api";
import { CHANGES, type ChangedFile } from "#kernel/contracts/changes";
import type { EditorUi } from "#kernel/contracts/editor";
import { FILES } from "#kernel/contracts/files";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";
import type { Session } from "#kernel/contracts/sessions";
import type { PendingFile, PendingFiles } from "./pending-files.ts";

export const VERSION_SCHEME = "sleepycode-version";
const TITLE = "SleepyCode: ";

/** `events` keeps VS Code from showing the text that it read before a hunk was undone. */
type Query = [threadId: string, turn: number | "pending", side: "before" | "after", events: number, path?: string];

/** It has the path of the real file, or the multi-file diff editor would show the two as a rename. */
function addressOf({ thread }: Session, root: string, path: string, turn: Query[1], side: Query[2]): Uri {
  const query: Query = [thread.id, turn, side, turn === "pending" ? 0 : thread.events.length, path];
  return Uri.file(join(root, path)).with({ scheme: VERSION_SCHEME, query: JSON.stringify(query) });
}

export function reviewedAddress({ session, root, path, movedFrom = path }: PendingFile): Uri {
  return addressOf(session, root, movedFrom, "pending", "before");
}

interface Sides {
  file: ChangedFile;
  /** Names the file in a list. */
  label: Uri;
  before: Uri;
  after: Uri;
}

export class Diffs implements TextDocumentContentProvider {
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly ui: EditorUi,
    private readonly pending: PendingFiles,
  ) {}

  /** Without a path, every file is shown in one editor. Pending changes are shown in the files themselves. */
  async open(session: Session, turn?: number, path?: string): Promise<void> {
    const all = await (turn === undefined ? this.pendingSides(session) : this.turnSides(session, turn));
    const what = turn === undefined ? "pending changes" : `turn ${turn}`;
    const one = all.find(({ file }) => file.path === path || file.movedFrom === path);
    if (path !== undefined && one) {
      const name = one.file.movedFrom ? pathLabel(one.file) : basename(path);
      await commands.executeCommand("vscode.diff", one.before, one.after, `${name} (${what})`);
    } else if (path === undefined && all.length) {
      const resources = all.map(({ file, label, before, after }) => [
        label,
        (file.beforeMove ?? file.before) && before,
        file.after && after,
      ]);
      await commands.executeCommand("vscode.changes", TITLE + what, resources);
    } else this.ui.notify(`There is nothing to show for the ${turn === undefined ? what : `changes of ${what}`}.`);
  }

  /** VS Code restores a multi-file diff before its texts can be read, and then shows it as empty for good. */
  async closeRestored(): Promise<void> {
    const tabs = window.tabGroups.all.flatMap((group) => group.tabs);
    const isOurs = (label: string): boolean =>
      ["pending changes", "turn "].some((what) => label.startsWith(TITLE + what));
    await window.tabGroups.close(
      tabs.filter(({ label, isDirty }) => isOurs(label) && !isDirty),
      true,
    );
  }

  /** The reviewed side moves when the user keeps a change, or types outside one. */
  refresh(): void {
    for (const { uri } of editor.textDocuments)
      if (uri.scheme === VERSION_SCHEME && (JSON.parse(uri.query) as Query)[1] === "pending") this.changed.fire(uri);
  }

  /** The address says all that is needed, so a diff that VS Code restores with the window still has its text. */
  async provideTextDocumentContent(address: Uri): Promise<string> {
    const [threadId, turn, side, , path = address.path.slice(1)] = JSON.parse(address.query) as Query;
    const session = await this.ui.sessionOf(threadId);
    const [{ thread }, workspace] = [session, await this.ui.workspace(session)];
    const selection = { path, ...(turn === "pending" ? { pending: true } : { turn }) };
    const [file] = withMovesOnce((await (await workspace.find(CHANGES))?.files(thread, selection)) ?? []);
    let content = side === "before" ? (file?.beforeMove ?? file?.before) : file?.after;
    // With nothing left to review, the file is its own reviewed state.
    if (!file && turn === "pending") content = await (await workspace.get(FILES)).read(join(workspace.root, path));
    return content ? asUtf8(content).toString() : "";
  }

  dispose(): void {
    this.changed.dispose();
  }

  private async pendingSides(session: Session): Promise<Sides[]> {
    return (await this.pending.of(session)).files.map((file) => ({
      file,
      label: file.address,
      before: reviewedAddress(file),
      after: file.after ? file.address : addressOf(session, file.root, file.path, "pending", "after"),
    }));
  }

  private async turnSides(session: Session, turn: number): Promise<Sides[]> {
    const workspace = await this.ui.workspace(session);
    const files = await (await workspace.find(CHANGES))?.files(session.thread, { turn });
    return withMovesOnce(files ?? []).map((file) => {
      const before = addressOf(session, workspace.root, file.movedFrom ?? file.path, turn, "before");
      const after = addressOf(session, workspace.root, file.path, turn, "after");
      return { file, label: after, before, after };
    });
  }
}
