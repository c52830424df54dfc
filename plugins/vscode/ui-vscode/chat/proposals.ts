import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import {
  commands,
  type Tab,
  TabInputTextDiff,
  TabInputWebview,
  type TextDocumentContentProvider,
  Uri,
  ViewColumn,
  window,
} from "vscode";
import { asUtf8, ifPresent, Queue, SleepyError } from "#kernel/api";
import { declaredMoves, shownChanges } from "#kernel/contracts/moves";
import type { Session, SessionState } from "#kernel/contracts/sessions";
import { allTabs, mayOpenTab } from "../window/unasked-tabs.ts";

export const PROPOSAL_SCHEME = "sleepycode-proposal";
type Approval = NonNullable<SessionState["approval"]>;

function proposalTabs(matches: (address: Uri) => boolean): Tab[] {
  return allTabs().filter(
    ({ input }) =>
      input instanceof TabInputTextDiff && input.modified.scheme === PROPOSAL_SCHEME && matches(input.modified),
  );
}

function queryOf(session: Session): string | undefined {
  const request = session.state().approval?.request;
  return request && JSON.stringify([session.thread.id, request.callId, request.fingerprint]);
}

const textOf = (content?: Buffer): string => (content ? asUtf8(content).toString() : "");

/** The file before and after. Once the run has stopped, only the patch in the log is available. */
async function sidesOf({ request, effects = [] }: Approval, root: string, path: string): Promise<string[] | undefined> {
  const absolute = resolve(root, path);
  const moves = declaredMoves(effects);
  for (const effect of effects) {
    if (effect.kind === "file.write" && effect.path === absolute)
      return effect.shownAs ?? [(moves.get(effect)?.from ?? effect).before, effect.after].map(textOf);
    if (effect.kind === "file.delete" && effect.path === absolute) return [textOf(effect.before), ""];
  }
  const record = request.effects.find((effect) => "diff" in effect && effect.path === path);
  if (!record || !("diff" in record)) return undefined;
  const before = textOf(ifPresent(() => readFileSync(resolve(root, record.movedFrom ?? path))));
  if (!record.diff) return [before, before];
  const { patched } = await import("./patched.ts");
  const after = patched(before, record.diff);
  return after === undefined ? undefined : [before, after];
}

/** Shows each change that waits for approval as a read-only diff, for as long as it waits. */
export class Proposals implements TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  /** The query of each waiting request's addresses. */
  private waiting: string[] | undefined;
  private readonly queue = new Queue();

  constructor(private readonly isWatchingChat: () => boolean) {}

  /** The thread that a proposal's document belongs to, and a check that the proposal is the one that still waits there. */
  static sourceOf(address: unknown): { thread: string; waitsIn(session: Session): boolean } | undefined {
    if (!(address instanceof Uri) || address.scheme !== PROPOSAL_SCHEME) return undefined;
    const [thread = ""] = JSON.parse(address.query) as string[];
    return { thread, waitsIn: (session) => queryOf(session) === address.query };
  }

  provideTextDocumentContent(address: Uri): string {
    return this.texts.get(address.toString()) ?? "";
  }

  async follow(shown: Session[]): Promise<void> {
    const before = this.waiting;
    const waiting = (this.waiting = shown.flatMap((session) => queryOf(session) ?? []));
    if (waiting.join() === before?.join()) return;
    await this.queue.run(async () => {
      // A tab that VS Code restored with the window has no text.
      const isLive = (address: Uri): boolean => waiting.includes(address.query) && this.texts.has(address.toString());
      await window.tabGroups.close(
        proposalTabs((address) => !isLive(address)),
        true,
      );
      for (const address of this.texts.keys()) if (!isLive(Uri.parse(address))) this.texts.delete(address);
      for (const session of shown) {
        const changes = shownChanges(session.state().approval?.request.effects ?? []);
        const change = changes.find(({ diff, movedFrom }) => diff || !movedFrom);
        if (change && !before?.includes(queryOf(session) ?? "")) await this.offer(session, change.path);
      }
    });
  }

  async open(session: Session, path: string): Promise<void> {
    const show = await this.prepare(session, path);
    // A chat in an editor tab must stay in view, with its card.
    if (show) return show(window.tabGroups.activeTabGroup.activeTab?.input instanceof TabInputWebview);
    throw new SleepyError({
      code: "editor.stale-proposal",
      problem: `The proposed change does not apply to the current contents of ${path}.`,
      next: "Read the diff on the approval card instead.",
    });
  }

  /** Opens the diff unless it could be in the user's way. The card has the diff too, and a button for this one. */
  private async offer(session: Session, path: string): Promise<void> {
    const show = await this.prepare(session, path);
    if (show && mayOpenTab(this.isWatchingChat())) await show(allTabs().length > 0);
  }

  /** Returns the function that shows the diff, if the change still applies. */
  private async prepare(session: Session, path: string): Promise<((beside: boolean) => Promise<void>) | undefined> {
    const [{ approval }, query] = [session.state(), queryOf(session)];
    const sides = approval && (await sidesOf(approval, session.thread.header.workspace, path));
    // Under its own name, a notebook would open in the notebook editor, which cannot read these texts.
    const name = path.replace(/\.ipynb$/i, "$&.txt");
    const addresses = sides?.map((text, side) => {
      const address = Uri.from({ scheme: PROPOSAL_SCHEME, path: `/${name}`, query, fragment: String(side) });
      this.texts.set(address.toString(), text);
      return address;
    });
    if (!addresses) return undefined;
    // The tab's buttons answer for the whole call.
    const paths = shownChanges(approval?.request.effects ?? []).map((change) => change.path);
    const place = paths.length > 1 ? `, ${paths.indexOf(path) + 1} of ${paths.length} files` : "";
    return async (beside) => {
      const options = {
        preview: false,
        preserveFocus: true,
        viewColumn: beside ? ViewColumn.Beside : ViewColumn.Active,
      };
      await commands.executeCommand("vscode.diff", ...addresses, `${basename(path)} (proposed${place})`, options);
    };
  }
}
