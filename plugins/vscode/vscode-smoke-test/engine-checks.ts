// Runs the installed engine in temporary folders, so that it changes none of the user's files and costs nothing.
import { ok } from "node:assert";
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "#kernel/contracts/kernel";
import { startFakeModel } from "./fake-model.ts";

const STEP_MS = 60_000;
const INHERITED = /^(PATH|PATHEXT|SystemRoot|ProgramFiles|LOCALAPPDATA|ComSpec|TEMP|TMP|TMPDIR|LANG)$/i;

export class EngineChecks {
  private readonly base = mkdtempSync(join(tmpdir(), "sleepycode-smoke-"));
  private readonly folder = join(this.base, "folder");

  constructor(
    private readonly host: Host,
    private readonly signal: AbortSignal,
  ) {
    mkdirSync(this.folder);
    writeFileSync(join(this.folder, "notes.txt"), "The cat keeps watch.\n");
  }

  checks(): Record<string, () => Promise<void>> {
    const written = join(this.folder, "written.txt");
    const answers = async (tool: string, input: object, wanted: string): Promise<void> => {
      const answer = await this.turn(tool, input);
      ok(answer.includes(wanted), answer);
    };
    return {
      "Streams from a model and reads a file": () => answers("read_file", { path: "notes.txt" }, "keeps watch"),
      "Searches with ripgrep": () => answers("search_text", { pattern: "cat k\\w+" }, "keeps watch"),
      // The brackets need the shipped grammar: unparsed, the command would not count as trusted.
      "Runs a command": () => answers("run_command", { command: "(echo smoke-signal)" }, "smoke-signal"),
      "Writes a file, and undoes the change": async () => {
        const answer = await this.turn("write_file", { path: "written.txt", content: "Written." });
        ok(existsSync(written) && readFileSync(written, "utf8") === "Written.", answer);
        const report = await this.cli(["undo"]);
        ok(!existsSync(written), report);
      },
    };
  }

  dispose(): Promise<void> {
    return rm(this.base, { recursive: true, force: true, maxRetries: 5 });
  }

  private async turn(tool: string, input: object): Promise<string> {
    const model = await startFakeModel(tool, input);
    const args = ["--approval", "auto-edits", "--set", 'trustedCommands=["echo"]', `Call ${tool}`];
    return this.cli(args, { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: "none", SLEEPYCODE_MODEL: "stand-in" }).finally(
      () => model.close(),
    );
  }

  private cli(args: string[], more: Record<string, string> = {}): Promise<string> {
    const { base, folder: cwd, host, signal } = this;
    const env = {
      ...Object.fromEntries(Object.entries(host.env).filter(([name]) => INHERITED.test(name))),
      HOME: base,
      USERPROFILE: base,
      SLEEPYCODE_HOME: join(base, "home"),
      SLEEPYCODE_CREDENTIAL_STORE: "file",
      ELECTRON_RUN_AS_NODE: "1",
      ...more,
    };
    return new Promise((resolve, reject) => {
      const options = { cwd, env, signal, timeout: STEP_MS, windowsHide: true };
      execFile(process.execPath, [join(host.productRoot, "cli.cjs"), ...args], options, (error, stdout, stderr) =>
        error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout.trim()),
      ).stdin?.end();
    });
  }
}
