import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { commands, type Tab, TabInputTextDiff, type TextDocumentContentProvider, Uri, window } from "vscode";
import { ifPresent, SleepyError } from "#kernel/api";
import type { SessionState } from "#kernel/contracts/sessions";

export const PROPOSAL_SCHEME = "sleepycode-proposal";
type Approval = NonNullable<SessionState["approval"]>;

function proposalTabs(): Tab[] {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .filter(({ input }) => input instanceof TabInputTextDiff && input.modified.scheme === PROPOSAL_SCHEME);
}

/** The file before and after. Once the run has stopped, only the log's patch is left to tell. */
async function sidesOf({ request, effects = [] }: Approval, root: string, path: string): Promise<string[] | undefined> {
  const absolute = resolve(root, path);
  for (const effect of effects) {
    if (effect.kind === "file.write" && effect.path === absolute)
      return [effect.before ?? "", effect.after].map(String);
    if (effect.kind === "file.delete" && effect.path === absolute) return [String(effect.before ?? ""), ""];
  }
  const record = request.effects.find((effect) => "diff" in effect && effect.path === path);
  if (!record || !("diff" in record)) return undefined;
  const before = ifPresent(() => readFileSync(absolute, "utf8")) ?? "";
  const { patched } = await import("./patched.ts");
  const after = patched(before, record.diff);
  return after === undefined ? undefined : [before, after];
}

/** Shows the change that waits for approval as a read-only diff, for as long as it waits. */
export class Proposals implements TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();
  private shown: string | undefined;
  private work: Promise<unknown> = Promise.resolve();

  /** The call that a proposal's document belongs to. */
  static callOf(address: unknown): string | undefined {
    if (!(address instanceof Uri) || address.scheme !== PROPOSAL_SCHEME) return undefined;
    return new URLSearchParams(address.query).get("call") ?? undefined;
  }

  provideTextDocumentContent(address: Uri): string {
    return this.texts.get(address.toString()) ?? "";
  }

  async follow(approval: Approval | undefined, root: string): Promise<void> {
    const key = approval ? `${approval.request.callId} ${approval.request.fingerprint}` : "";
    if (key === this.shown) return;
    this.shown = key;
    const done = this.work.then(async () => {
      await window.tabGroups.close(proposalTabs(), true);
      this.texts.clear();
      const change = approval?.request.effects.find((effect) => "diff" in effect);
      if (approval && change && "diff" in change && this.shown === key) await this.tryOpen(approval, root, change.path);
    });
    this.work = done.catch(() => undefined);
    await done;
  }

  async open(approval: Approval, root: string, path: string): Promise<void> {
    if (await this.tryOpen(approval, root, path)) return;
    throw new SleepyError({
      code: "editor.stale-proposal",
      problem: `The proposed change cannot be laid over ${path} as it is now.`,
      next: "Read the diff on its card instead.",
    });
  }

  private async tryOpen(approval: Approval, root: string, path: string): Promise<boolean> {
    const { callId: call, fingerprint } = approval.request;
    const addresses = (await sidesOf(approval, root, path))?.map((text, side) => {
      const query = new URLSearchParams({ call, fingerprint, side: String(side) }).toString();
      const address = Uri.from({ scheme: PROPOSAL_SCHEME, path: `/${path}`, query });
      this.texts.set(address.toString(), text);
      return address;
    });
    if (!addresses) return false;
    const options = { preview: false, preserveFocus: true };
    await commands.executeCommand("vscode.diff", ...addresses, `${basename(path)} (proposed)`, options);
    return true;
  }
}
