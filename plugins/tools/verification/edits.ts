import { relative } from "node:path";
import { loadAll, TRUST_ACTION } from "#kernel/api";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import { mayRunProjectCode } from "#kernel/contracts/shell";
import { type Effect, TOOLBOX, type ToolResult } from "#kernel/contracts/tools";
import { CHECKERS, type Diagnostic } from "#kernel/contracts/verification";
import { checksFor } from "./checks.ts";
import type { Failure } from "./compare.ts";
import { newAmong } from "./new-among.ts";
import { newSyntaxError } from "./syntax.ts";
import { type FileState, TurnFiles } from "./turn-files.ts";

/** A model that cannot fix a problem must still be able to finish. */
const MAX_REMINDERS = 2;
const MAX_LISTED = 30;
const SHOWN_LINES = 4;
const UNCHECKED_CODE = "verification.untrusted";
/** Older logs have this text and no code. */
const UNCHECKED = "SleepyCode does not trust this folder yet, so the edits were not checked";

/** Checks what one turn has changed, and remembers what was wrong before. */
export class Edits {
  /** The result of each check on the files from before the turn. */
  readonly baselines = new Map<string, Failure | "passed">();
  private readonly edited = new Map<string, FileState>();
  private readonly known: Diagnostic[] = [];
  private hasRunCommand = false;
  /** The version of the files at the last review, the last run of the check commands, and the last reminder. */
  private readonly versions: { reviewed?: string; commands?: string; reminded?: string } = {};
  private readonly problems = { checkers: "", commands: "" };
  private reminders = 0;

  constructor(private readonly run: Run) {}

  files(): Promise<TurnFiles> {
    return TurnFiles.of(this.run, this.edited);
  }

  /** Problems are looked for again at the end, because the model may have left them. */
  commandsRan({ version }: TurnFiles, hasProblems: boolean): void {
    this.versions.commands = hasProblems ? undefined : version;
    this.problems.commands = "";
  }

  async watch(effects: Effect[], work: () => Promise<ToolResult>): Promise<ToolResult> {
    const changes = effects.filter((effect) => effect.kind === "file.write" || effect.kind === "file.delete");
    if (!changes.length) return this.beforeCommand().then(work);
    const known: Diagnostic[] = [];
    for (const { path } of changes.filter((change) => !this.edited.has(change.path)))
      for (const checker of await loadAll(this.run.scope, CHECKERS))
        known.push(...(await checker.before(path, this.run)));
    const result = await work();
    if (result.failed) return result;
    this.known.push(...known);
    const warnings: string[] = [];
    for (const change of changes) {
      const { before } = this.edited.get(change.path) ?? change;
      this.edited.set(change.path, { before, after: change.kind === "file.write" ? change.after : undefined });
      if (change.kind !== "file.write") continue;
      const source = changes.find(({ path }) => path === change.movedFrom) ?? change;
      warnings.push(...(await newSyntaxError({ ...change, before: source.before }, this.run)));
    }
    return warnings.length ? { ...result, text: [result.text, ...warnings].join("\n") } : result;
  }

  /** A reminder for the model, if its changes introduced problems. The user is told too. */
  async review(): Promise<string | undefined> {
    const { run, versions } = this;
    const files = await this.files();
    if (!files.toCheck.length) return undefined;
    if (files.version !== versions.reviewed) {
      this.problems.checkers = await this.fromCheckers(files);
      if (files.version !== versions.commands) await this.runCommands(files);
      // A check may change files itself, as a formatter does.
      versions.reviewed = (await this.files()).version;
    }
    const found = [this.problems.checkers, this.problems.commands].filter(Boolean).join("\n\n");
    if (!found || run.signal.aborted) return undefined;
    // A model that changed nothing has given its reason.
    if (versions.reviewed === versions.reminded || this.reminders++ >= MAX_REMINDERS) {
      run.log.append({ type: "notice", level: "warning", text: `These problems remain after the edits:\n${found}` });
      return undefined;
    }
    versions.reminded = versions.reviewed;
    const lines = found.split("\n").filter(Boolean);
    const shown = [...lines.slice(0, SHOWN_LINES), ...(lines.length > SHOWN_LINES ? ["…"] : [])].join("\n");
    run.log.append({
      type: "notice",
      level: "warning",
      text: `The checks found new problems, so the model continues:\n${shown}`,
    });
    return `Your changes introduced these problems. Fix them, or explain why they should stay.\n\n${found}`;
  }

  private async beforeCommand(): Promise<void> {
    // A command can fix a problem without a change that is recorded, as installing a package does.
    if (this.problems.checkers || this.problems.commands) this.versions.reviewed = this.versions.commands = undefined;
    if (this.hasRunCommand) return;
    this.hasRunCommand = true;
    for (const checker of await loadAll(this.run.scope, CHECKERS)) await checker.beforeCommand?.(this.run);
  }

  private async fromCheckers({ toCheck, earlierContents }: TurnFiles): Promise<string> {
    const { run } = this;
    const edited = toCheck.filter((path) => this.edited.has(path));
    const jobs = (await loadAll(run.scope, CHECKERS))
      .map((checker) => ({ checker, paths: checker.beforeCommand ? toCheck : edited }))
      .filter(({ paths }) => paths.length);
    if (!jobs.length) return "";
    const signal = AbortSignal.any([run.signal, AbortSignal.timeout(run.settings.get("autoVerifyTimeout") * 1000)]);
    run.emit({ type: "phase", text: "Checking the edits for errors" });
    const checks = jobs.map(({ checker, paths }) => checker.after(paths, run, signal, earlierContents));
    const now = await Promise.all(checks).finally(() => run.emit({ type: "phase" }));
    const { root } = await run.scope.get(WORKSPACE);
    return newAmong(now.flat(), this.known, ({ path, message }) => `${path}\n${message}`)
      .slice(0, MAX_LISTED)
      .map(({ path, line, message }) =>
        path ? `${relative(root, path)}${line ? `:${line}` : ""}: ${message}` : message,
      )
      .join("\n");
  }

  /** Once per thread, and only when a user is there to accept. */
  private mayOfferTrust(): boolean {
    const { attended, parent, thread } = this.run;
    return (
      attended &&
      !parent &&
      !thread.events.some(
        (event) => event.type === "notice" && (event.code === UNCHECKED_CODE || event.text.startsWith(UNCHECKED)),
      )
    );
  }

  private async runCommands({ toCheck }: TurnFiles): Promise<void> {
    const { run } = this;
    this.problems.commands = "";
    const isAllowed = await mayRunProjectCode(run);
    if (!isAllowed && !this.mayOfferTrust()) return;
    const checks = await checksFor(toCheck, run);
    if (!checks.length) return;
    if (!isAllowed) {
      const commands = checks.map(({ command }) => command).join("; ");
      run.log.append({
        type: "notice",
        level: "info",
        code: UNCHECKED_CODE,
        text: `${UNCHECKED} with ${commands}. Trust the folder to allow these checks.`,
        actions: [TRUST_ACTION],
      });
      return;
    }
    const { text, details, status } = await (await run.scope.get(TOOLBOX)).runOwnCall("verify", {}, run);
    if (details?.hasProblems) this.problems.commands = text;
    else if (status === "failed") run.log.append({ type: "notice", level: "warning", text });
  }
}
