// One server process, and the protocol's messages to and from it.
import { basename } from "node:path";
import { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ConfigurationParams,
  createMessageConnection,
  type Diagnostic,
  ErrorCodes,
  type InitializeResult,
  type LogMessageParams,
  LSPErrorCodes,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type RegistrationParams,
  ResponseError,
  type ServerCapabilities,
} from "vscode-languageserver-protocol/node";
import { isRecord, messageOf, SleepyError } from "#kernel/api";
import type { Started } from "#kernel/contracts/shell";
import { pathOf, uriOf } from "./addresses.ts";
import { CAPABILITIES } from "./capabilities.ts";
import type { Assignment } from "./installed.ts";

const [POLL_MS, RETRY_MS, LAST_WORDS_MS] = [25, 200, 200];
const ERROR_CHARACTERS = 400;
const WORTH_RETRYING: number[] = [LSPErrorCodes.ContentModified, LSPErrorCodes.ServerCancelled];

export const serverError = (
  code: string,
  problem: string,
  next = "Use search_text or the project's own checks.",
): SleepyError => new SleepyError({ code: `language-server.${code}`, problem, next });

export class Connection {
  capabilities: ServerCapabilities = {};
  /** The latest diagnostics that the server sent unasked, by path. */
  readonly published = new Map<string, { diagnostics: Diagnostic[]; version?: number; at: number }>();
  /** The work that the server has announced and not finished. */
  readonly progress = new Set<unknown>();
  isLoading: boolean;
  /** Why the server could not load the project, if it said so. */
  loadError: string | undefined;
  private readonly ended = new AbortController();
  private readonly rpc: MessageConnection;
  private errorOutput = "";

  constructor(
    private readonly assignment: Assignment,
    private readonly process: Started,
  ) {
    const { stdin, stdout, stderr } = process.child;
    this.isLoading = Boolean(assignment.spec.loadedLog ?? assignment.spec.reportsStatus);
    stderr.setEncoding("utf8").on("data", (text: string) => {
      this.errorOutput = (this.errorOutput + text).slice(-ERROR_CHARACTERS);
    });
    // The library reports a failed write in a promise that nobody can catch, and the process's end says enough.
    const input = new Writable({ write: (chunk, _encoding, done) => void stdin.write(chunk, () => done()) });
    this.rpc = createMessageConnection(stdout, input);
    process.child.once("exit", (status, signal) => {
      void sleep(LAST_WORDS_MS).then(() => this.end(`stopped (${signal ?? `exit code ${status}`})`));
    });
    this.rpc.onError(([error]) => this.end(`sent something that is not a protocol message (${error.message})`));
    this.answerServer();
    this.rpc.listen();
  }

  get name(): string {
    return this.assignment.spec.name;
  }

  get hasEnded(): boolean {
    return this.ended.signal.aborted;
  }

  async initialize(signal: AbortSignal): Promise<void> {
    const { folder, spec } = this.assignment;
    const parameters = {
      // In the sandbox a server cannot see this process, and would take that as a reason to exit.
      processId: null,
      clientInfo: { name: "SleepyCode" },
      rootUri: uriOf(folder),
      workspaceFolders: this.folders(),
      capabilities: CAPABILITIES,
      initializationOptions: spec.initializationOptions,
    };
    const { capabilities } = await this.request<InitializeResult>("initialize", parameters, signal);
    this.capabilities = { ...capabilities, ...this.capabilities };
    this.notify("initialized", {});
    this.notify("workspace/didChangeConfiguration", { settings: spec.settings ?? {} });
  }

  notify(method: string, parameters: object): void {
    if (!this.hasEnded) this.rpc.sendNotification(method, parameters).catch(() => undefined);
  }

  async request<Answer>(method: string, parameters: object, signal: AbortSignal): Promise<Answer> {
    const stop = AbortSignal.any([signal, this.ended.signal]);
    for (;;) {
      stop.throwIfAborted();
      const { promise: stopped, cancel } = rejectionOn(stop);
      try {
        return await Promise.race([this.rpc.sendRequest<Answer>(method, parameters), stopped]);
      } catch (error) {
        stop.throwIfAborted();
        const code = error instanceof ResponseError ? error.code : 0;
        if (code === ErrorCodes.MethodNotFound)
          throw serverError("unsupported", `The language server ${this.name} does not support ${method}.`);
        if (!WORTH_RETRYING.includes(code))
          throw serverError(
            "refused",
            `The language server ${this.name} answered: ${messageOf(error).slice(0, ERROR_CHARACTERS)}`,
          );
      } finally {
        cancel();
      }
      await sleep(RETRY_MS);
    }
  }

  async until(isDone: () => boolean, signal: AbortSignal): Promise<void> {
    for (; ; await sleep(POLL_MS)) {
      for (const each of [this.ended.signal, signal]) each.throwIfAborted();
      if (isDone()) return;
    }
  }

  async stop(): Promise<void> {
    this.end("was stopped");
    await this.process.stop();
  }

  private end(how: string): void {
    if (this.hasEnded) return;
    const output = this.errorOutput.trim();
    this.ended.abort(
      serverError("stopped", `The language server ${this.name} ${how}.${output && ` Its last output: ${output}\n`}`),
    );
    this.rpc.dispose();
    void this.process.stop();
  }

  private folders(): { uri: string; name: string }[] {
    const { folder } = this.assignment;
    return [{ uri: uriOf(folder), name: basename(folder) }];
  }

  private answerServer(): void {
    const { rpc } = this;
    const { settings = {}, loadedLog } = this.assignment.spec;
    const settingAt = (section = ""): unknown =>
      (section.match(/[^.]+/g) ?? []).reduce<unknown>((value, key) => (isRecord(value) ? value[key] : null), settings);
    rpc.onRequest("workspace/configuration", ({ items }: ConfigurationParams) =>
      items.map(({ section }) => settingAt(section) ?? null),
    );
    rpc.onRequest("workspace/workspaceFolders", () => this.folders());
    // Files change only through a tool call.
    rpc.onRequest("workspace/applyEdit", () => ({ applied: false }));
    rpc.onRequest("client/registerCapability", ({ registrations }: RegistrationParams) => {
      if (registrations.some(({ method }) => method === "textDocument/diagnostic"))
        this.capabilities.diagnosticProvider = { interFileDependencies: true, workspaceDiagnostics: false };
      return null;
    });
    rpc.onRequest(() => null);
    rpc.onUnhandledProgress(({ token, value }) => {
      if (isRecord(value) && value.kind === "begin") this.progress.add(token);
      if (isRecord(value) && value.kind === "end") this.progress.delete(token);
    });
    rpc.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics, version }: PublishDiagnosticsParams) => {
      this.published.set(pathOf(uri) ?? uri, { diagnostics, version, at: Date.now() });
    });
    rpc.onNotification("window/logMessage", ({ message }: LogMessageParams) => {
      if (loadedLog?.test(message)) this.isLoading = false;
    });
    rpc.onNotification(
      "experimental/serverStatus",
      (status: { quiescent: boolean; health: string; message?: string }) => {
        this.isLoading = !status.quiescent;
        this.loadError = status.health === "error" ? (status.message ?? "") : undefined;
      },
    );
  }
}

function rejectionOn(signal: AbortSignal): { promise: Promise<never>; cancel: () => void } {
  let listener = (): void => undefined;
  const promise = new Promise<never>((_resolve, reject) => (listener = () => reject(signal.reason)));
  signal.addEventListener("abort", listener);
  return { promise, cancel: () => signal.removeEventListener("abort", listener) };
}
