import { chatLine, commandText, surfacesOf } from "#kernel/api";
import { actsOnThread } from "#kernel/contracts/commands";
import type { Scope, Workspace } from "#kernel/contracts/kernel";
import type { Action } from "#kernel/contracts/problems";
import { plain } from "./text.ts";

/** Returns one line for each action: its label, then what to type. */
export type ShowActions = (actions: Action[]) => string[];

/** Slash commands that are flags in a shell, each with a placeholder for an action that has no value. */
const FLAGS = new Map([
  ["model", "ID"],
  ["agent", "NAME"],
]);

/** Writes actions as shell commands. A command that was just shown is not repeated. */
export class ShellActions {
  private readonly shown = new Set<string>();

  /** `folder` and `thread` are passed on to the next command. Without a thread, it uses the folder's last thread. */
  constructor(
    private readonly scope: Scope,
    public folder?: string,
    public thread?: string,
  ) {}

  readonly show: ShowActions = (actions) =>
    actions.flatMap((action) => {
      const words = this.argumentsOf(action);
      const line = commandText(
        words.toSpliced(words.includes("--") ? words.indexOf("--") : words.length, 0, ...this.folderFlag(action)),
      );
      if (this.shown.has(line)) return [];
      this.shown.add(line);
      return plain(`${action.label}: sleepycode ${line}`);
    });

  /** Call it when other output may have pushed the earlier lines off the screen. */
  allowRepeats(): void {
    this.shown.clear();
  }

  private folderFlag({ command }: Action): string[] {
    // With --dir, the machine's one background service would run the tasks of this folder only.
    const isMachineWide = command.join(" ") === "tasks enable";
    const isForAnyFolder = ["runs", "attach", "stop"].includes(command[0] ?? "");
    return this.folder && !isMachineWide && !isForAnyFolder && !command.includes("--dir") ? ["--dir", this.folder] : [];
  }

  private argumentsOf({ command }: Action): string[] {
    const [name = "", ...rest] = command;
    const thread = this.thread ? ["--thread", this.thread] : [];
    const inThread = this.thread ? thread : ["--continue"];
    const slash = `/${commandText(command)}`;
    if (name === "continue") return inThread;
    if (name === "threads" && rest[0] === "open" && rest[1]) return ["--thread", rest[1]];
    if (name === "help") return !rest.length || this.isSlashOnly(rest) ? [slash] : command;
    const placeholder = FLAGS.get(name);
    if (placeholder) return [`--${name}`, rest.join(" ") || placeholder, ...thread];
    // In a shell, "permissions" only lists the rules.
    if (this.isSlashOnly(command) || (name === "permissions" && rest.length && actsOnThread({ command })))
      return [...inThread, slash];
    return actsOnThread({ command }) && !command.includes("--thread") ? [...command, ...thread] : command;
  }

  private isSlashOnly(command: string[]): boolean {
    const surfaces = surfacesOf({ label: "", command }, this.scope);
    return surfaces.includes("slash") && !surfaces.includes("cli");
  }
}

export function chatActions(workspace: Workspace): ShowActions {
  const folder = workspace.root === process.cwd() ? undefined : workspace.root;
  return (actions) =>
    actions.flatMap((action) => {
      const line = chatLine(action, workspace);
      return line.startsWith("/")
        ? plain(`${action.label}: ${line}`)
        : new ShellActions(workspace, folder).show([action]);
    });
}
