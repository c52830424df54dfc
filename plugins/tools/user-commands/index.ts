import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { inject, injectable, type PluginContext } from "#kernel/api";
import type { Attachment } from "#kernel/contracts/events";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { REDACTION, type Redaction, redacted } from "#kernel/contracts/redaction";
import { SHELL, type Shell } from "#kernel/contracts/shell";
import { USER_COMMANDS, type UserCommandOptions, type UserCommands } from "#kernel/contracts/user-commands";
import { Excerpt } from "./excerpt.ts";

/** How long output may still come after the exit, when a background child holds the streams open. */
const LINGER_MS = 200;
const LABEL_CHARS = 80;

@injectable()
class CommandRunner implements UserCommands {
  constructor(
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(SHELL) private readonly shell: Shell,
  ) {}

  async run(command: string, { signal, onOutput }: UserCommandOptions): ReturnType<UserCommands["run"]> {
    const scope = await this.workspace.openRun();
    try {
      const redaction = await scope.find(REDACTION);
      redaction?.scan?.();
      const excerpt = new Excerpt(scope.settings.get("toolOutputMaxChars"));
      const keep = (text: string): void => excerpt.add(text);
      const frames = (await this.shell.lastFrames?.(keep)) ?? { write: keep, flush: () => undefined };
      const take = (text: string): void => {
        frames.write(text);
        onOutput(text);
      };
      const failure = await this.execute(command, redaction, { signal, onOutput: take });
      frames.flush();
      const shown = redaction ? redacted(command, redaction) : command;
      const text = [
        "The user ran this command in the workspace.",
        `$ ${shown}`,
        excerpt.text() || "[No output]",
        `[${failure ?? "Exit code 0"}]`,
      ].join("\n");
      // The command may have written a secret to a file and then printed it.
      redaction?.scan?.();
      const attachment: Attachment = {
        label: `$ ${shown.replace(/\s+/g, " ").slice(0, LABEL_CHARS)}`,
        text: redaction ? redacted(text, redaction) : text,
      };
      return { attachment, failure };
    } finally {
      await scope.dispose();
    }
  }

  /** Returns how the command failed, if it did. */
  private async execute(
    command: string,
    redaction: Redaction | undefined,
    { signal, onOutput }: UserCommandOptions,
  ): Promise<string | undefined> {
    const { shell } = this;
    signal.throwIfAborted();
    const { child, stop } = await shell.start(shell.argv(command), { cwd: this.workspace.root });
    child.stdin.end();
    const finishers = [child.stdout, child.stderr].map((stream) => {
      const [decoder, filter] = [new TextDecoder(), redaction?.stream()];
      const take = (chunk: Buffer): void => onOutput(decoder.decode(filter?.push(chunk) ?? chunk, { stream: true }));
      stream.on("data", take);
      return () => {
        // Closing the stream would kill a background child at its next write.
        stream.off("data", take).resume();
        onOutput(decoder.decode(filter?.end()));
      };
    });
    const closed = new Promise((resolve) => child.once("close", resolve));
    const hasExited = await once(child, "exit", { signal }).then(
      () => true,
      () => false,
    );
    if (!hasExited) await stop();
    await Promise.race([closed, delay(LINGER_MS)]);
    for (const finish of finishers) finish();
    if (!hasExited) return "Stopped by the user";
    if (child.signalCode) return `Stopped by ${child.signalCode}`;
    return child.exitCode ? `Exit code ${child.exitCode}` : undefined;
  }
}

export function activate(context: PluginContext): void {
  context.provide(USER_COMMANDS, context.create(CommandRunner));
}
