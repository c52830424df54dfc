import { stripVTControlCharacters } from "node:util";
import type { TerminalShellExecution } from "vscode";
import { SleepyError } from "#kernel/api";

const COMMANDS = 5;
const CHARACTERS = 10_000;
/** Shell integration's escape sequences, which may contain any text. */
const MARKS = /\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)/g;

/** The last commands of the window's terminals, in memory only. */
export class TerminalActivity {
  private runs: { execution: TerminalShellExecution; output: string; ending: string }[] = [];

  async record(execution: TerminalShellExecution): Promise<void> {
    const run = { execution, output: "", ending: "still running" };
    this.runs = [...this.runs, run].slice(-COMMANDS);
    for await (const text of execution.read()) run.output = (run.output + text).slice(-CHARACTERS);
  }

  end(execution: TerminalShellExecution, exitCode: number | undefined): void {
    const run = this.runs.find((each) => each.execution === execution);
    if (run) run.ending = `exit code ${exitCode ?? "unknown"}`;
  }

  text(): string {
    if (!this.runs.length) {
      throw new SleepyError({
        code: "usage.no-terminal-activity",
        problem: "No terminal command has run since this window opened.",
        next: "Run the command again in a terminal that has shell integration, or paste its output.",
      });
    }
    const plain = (output: string): string =>
      stripVTControlCharacters(output.replace(MARKS, ""))
        .replace(/\r+\n?/g, "\n")
        .trim();
    return this.runs
      .map(
        ({ execution, output, ending }) =>
          `$ ${execution.commandLine.value}\n${plain(output) || "[The editor captured no output.]"}\n[${ending}]`,
      )
      .join("\n\n");
  }
}
