// The editor's server can check only the present files. To see which errors were there before, a second one is started
// for a moment and is given the earlier texts. It is VS Code's own copy, which loads no code from the project.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { type Diagnostic, env, workspace as editor } from "vscode";
import { linesIn } from "#kernel/contracts/text-places";
import { CHECKS, diagnosticOf, type ServerDiagnostic } from "./typescript.ts";

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

interface Response {
  request_seq?: number;
  success?: boolean;
  body?: ServerDiagnostic[];
}

/** What VS Code uses for a file that belongs to no tsconfig.json. */
const looseFileOptions = (): object => ({
  module: "Preserve",
  moduleResolution: "Bundler",
  target: "ES2022",
  jsx: "react-jsx",
  allowJs: true,
  allowImportingTsExtensions: true,
  ...editor.getConfiguration("js/ts").get<object>("implicitProjectConfig"),
});

async function responsesTo(requests: [command: string, input: object][], signal: AbortSignal): Promise<Response[]> {
  const server = join(env.appRoot, "extensions/node_modules/typescript/lib/tsserver.js");
  const running = promisify(execFile)(
    process.execPath,
    [server, "--disableAutomaticTypingAcquisition", "--suppressDiagnosticEvents"],
    { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" }, signal, timeout: TIMEOUT_MS, maxBuffer: MAX_OUTPUT_BYTES },
  );
  const { stdin, stdout } = running.child;
  // The server exits at the end of its input, without writing the rest of its output. So the last answer ends the input.
  const lastAnswer = `"request_seq":${requests.length - 1},`;
  let recent = "";
  stdout?.on("data", (text: string) => {
    recent = recent.slice(-lastAnswer.length) + text;
    if (recent.includes(lastAnswer)) stdin?.end();
  });
  stdin?.on("error", () => undefined);
  for (const [seq, [command, input]] of requests.entries())
    stdin?.write(`${JSON.stringify({ seq, type: "request", command, arguments: input })}\n`);
  return linesIn((await running).stdout)
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line) as Response);
}

/** The diagnostics of `paths` when the files have these `texts`. Undefined if the server fails or takes too long. */
export async function earlierDiagnostics(
  paths: string[],
  texts: Map<string, string>,
  signal: AbortSignal,
): Promise<Map<string, Diagnostic[]> | undefined> {
  const setUp: [string, object][] = [
    ["compilerOptionsForInferredProjects", { options: looseFileOptions() }],
    ["updateOpen", { openFiles: [...texts].map(([file, fileContent]) => ({ file, fileContent })) }],
  ];
  const checks = paths.flatMap((file) => CHECKS.map((check): [string, object] => [check, { file }]));
  const responses = await responsesTo([...setUp, ...checks, ["status", {}]], signal).catch(() => []);
  const answers = responses
    .filter(({ request_seq: seq = -1, success }) => success && seq >= setUp.length)
    .slice(0, -1)
    .map(({ body = [] }) => body);
  if (answers.length !== checks.length) return undefined;
  return new Map(paths.map((path) => [path, answers.splice(0, CHECKS.length).flat().map(diagnosticOf)]));
}
