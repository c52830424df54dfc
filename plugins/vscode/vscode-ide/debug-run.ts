import { randomUUID } from "node:crypto";
import { type Breakpoint, debug, type DebugConfiguration, type DebugSession, Disposable } from "vscode";
import { messageOf } from "#kernel/api";
import type { ToolContext, ToolResult } from "#kernel/contracts/tools";
import { describeStop } from "./debug-stop.ts";
import { type Project, ideError } from "./project.ts";

const MAX_STOPS = 10;
const OUTPUT_CHARACTERS = 200_000;
/** The key in a configuration that distinguishes this session from the user's own. */
const MARK = "sleepycodeRun";

interface AdapterMessage {
  event?: string;
  body?: { category?: string; output?: string; reason?: string; text?: string; threadId?: number; exitCode?: number };
}

async function start({ folder }: Project, configuration: DebugConfiguration): Promise<void> {
  if (!(await debug.startDebugging(folder, configuration, { suppressSaveBeforeStart: true })))
    throw ideError(
      "not-started",
      "The debugger did not start.",
      `Check the configuration, and that the editor has a "${configuration.type}" debugger.`,
    );
}

export async function handOver(
  project: Project,
  configuration: DebugConfiguration,
  sourceBreakpoints: Breakpoint[],
): Promise<ToolResult> {
  debug.addBreakpoints(sourceBreakpoints);
  await start(project, configuration);
  return { text: "The debug session has started. The user controls it now." };
}

/** Runs one debug session to its end. It records each stop, then continues. */
export class DebugRun {
  private readonly id = randomUUID();
  private readonly stops: string[] = [];
  private session: DebugSession | undefined;
  private output = "";
  private ending = "The program ended.";
  private inspecting = Promise.resolve();
  private finish = (): void => undefined;

  constructor(
    private readonly project: Project,
    private readonly expressions: string[],
    private readonly context: ToolContext,
  ) {}

  async toEnd(configuration: DebugConfiguration, sourceBreakpoints: Breakpoint[]): Promise<ToolResult> {
    const { signal } = this.context;
    const finished = new Promise<void>((resolve) => (this.finish = resolve));
    const listeners = Disposable.from(
      debug.registerDebugAdapterTrackerFactory("*", {
        createDebugAdapterTracker: (session) =>
          this.owns(session)
            ? { onDidSendMessage: (message: AdapterMessage) => this.onMessage(session, message) }
            : undefined,
      }),
      debug.onDidTerminateDebugSession((session) => session === this.session && this.finish()),
    );
    const abort = (): void => this.endEarly("The program was stopped before it finished.");
    signal.addEventListener("abort", abort);
    debug.addBreakpoints(sourceBreakpoints);
    const starting = start(this.project, { ...configuration, [MARK]: this.id });
    try {
      await Promise.race([finished, starting.then(() => finished)]);
    } finally {
      signal.removeEventListener("abort", abort);
      debug.removeBreakpoints(sourceBreakpoints);
      const stop = async (): Promise<void> => this.session && debug.stopDebugging(this.session);
      // A session that was still starting is stopped once it is there.
      void Promise.allSettled([stop(), starting.finally(stop)]).then(() => void listeners.dispose());
    }
    const stops = this.stops.length || !sourceBreakpoints.length ? this.stops : ["No breakpoint was reached."];
    const output = this.output.trim() ? `Output:\n${this.output.trim()}` : "The debug console had no output.";
    return { text: [...stops, output, this.ending].join("\n\n"), failed: signal.aborted };
  }

  /** A debugger may run the program in a child of the session that was started. */
  private owns(session: DebugSession): boolean {
    if (session.parentSession) return this.owns(session.parentSession);
    if (session.configuration[MARK] !== this.id) return false;
    this.session = session;
    return true;
  }

  private onMessage(session: DebugSession, { event, body = {} }: AdapterMessage): void {
    if (event === "exited") this.ending = `The program ended with exit code ${body.exitCode}.`;
    if (event === "output" && body.output && body.category !== "telemetry") {
      this.output = (this.output + body.output).slice(-OUTPUT_CHARACTERS);
      this.context.output(body.output);
    }
    if (event === "stopped") this.inspecting = this.inspecting.then(() => this.inspect(session, body));
  }

  private async inspect(
    session: DebugSession,
    { reason, text, threadId }: NonNullable<AdapterMessage["body"]>,
  ): Promise<void> {
    try {
      const state = await describeStop(session, threadId, this.expressions, this.project);
      this.stops.push(`Stop ${this.stops.length + 1}: ${[reason, text].filter(Boolean).join(", ")}\n${state}`);
      if (this.stops.length < MAX_STOPS) await session.customRequest("continue", { threadId });
      else
        this.endEarly(
          `The program was stopped after ${MAX_STOPS} breakpoint hits. Add a condition to a breakpoint to see later hits.`,
        );
    } catch (error) {
      this.endEarly(`The debugger failed while the program was paused: ${messageOf(error)}`);
    }
  }

  private endEarly(ending: string): void {
    this.ending = ending;
    this.finish();
  }
}
