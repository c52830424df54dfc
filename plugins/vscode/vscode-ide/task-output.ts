import { setTimeout as sleep } from "node:timers/promises";
import { type Terminal, type TerminalShellExecutionStartEvent, window } from "vscode";

const OUTPUT_CHARACTERS = 200_000;
/** The output of a terminal that closes with its task never ends. */
const END_MS = 2000;

interface Execution {
  terminal: Terminal;
  isOurs: boolean;
  /** What arrived before the terminal was known to be a task's. */
  held: string;
}

/** Collects what some tasks print. Their terminals are known by process id, because a new one has no name yet. */
export class TaskOutput {
  private text = "";
  private readonly processes = new Set<number | undefined>();
  private readonly executions = new Map<Execution, Promise<void>>();
  private readonly listener = window.onDidStartTerminalShellExecution((event) => this.follow(event));
  private isDisposed = false;

  constructor(private readonly onText: (text: string) => void) {}

  addProcess(id: number): void {
    this.processes.add(id);
    for (const execution of this.executions.keys()) void this.release(execution);
  }

  /** Call it when the tasks have ended. */
  async all(): Promise<string> {
    const ends = [...this.executions].map(async ([execution, reading]) => {
      await this.release(execution);
      if (execution.isOurs) await reading;
    });
    await Promise.race([Promise.all(ends), sleep(END_MS)]);
    return this.text;
  }

  dispose(): void {
    this.isDisposed = true;
    this.listener.dispose();
  }

  private follow({ terminal, execution: shell }: TerminalShellExecutionStartEvent): void {
    const execution = { terminal, isOurs: false, held: "" };
    // Output is lost unless it is read from the start, and that is before the process id is known.
    const read = async (): Promise<void> => {
      for await (const text of shell.read()) {
        if (this.isDisposed) return;
        execution.held = (execution.held + text).slice(-OUTPUT_CHARACTERS);
        await this.release(execution);
      }
    };
    this.executions.set(execution, read());
  }

  private async release(execution: Execution): Promise<void> {
    if (!execution.isOurs && !this.processes.has(await execution.terminal.processId)) return;
    const { held } = execution;
    Object.assign(execution, { isOurs: true, held: "" });
    if (!held || this.isDisposed) return;
    this.text = (this.text + held).slice(-OUTPUT_CHARACTERS);
    this.onText(held);
  }
}
