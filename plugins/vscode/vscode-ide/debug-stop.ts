// Reads a paused program's state over the Debug Adapter Protocol.
import { isAbsolute } from "node:path";
import { type DebugSession, Uri } from "vscode";
import { messageOf } from "#kernel/api";
import type { Project } from "./project.ts";

const [MAX_FRAMES, MAX_SCOPES, MAX_VARIABLES, VALUE_CHARACTERS] = [20, 3, 30, 200];

interface Answers {
  stackTrace: { stackFrames: { id: number; name: string; line: number; source?: { path?: string } }[] };
  scopes: { scopes: { name: string; expensive?: boolean; variablesReference: number }[] };
  variables: { variables: { name: string; value: string }[] };
  evaluate: { result: string };
}

const shown = (name: string, value: string): string =>
  `  ${name} = ${value.replace(/\s+/g, " ").slice(0, VALUE_CHARACTERS)}`;

/** In a remote window, the editor turns the debugger's paths into addresses. */
function nameOf(path: string, project: Project): string | undefined {
  if (/^(?:file|vscode-remote):/.test(path)) return project.nameOf(Uri.file(Uri.parse(path).path));
  return isAbsolute(path) ? project.nameOf(Uri.file(path)) : undefined;
}

export async function describeStop(
  session: DebugSession,
  threadId: number | undefined,
  expressions: string[],
  project: Project,
): Promise<string> {
  const ask = async <Name extends keyof Answers>(name: Name, input: object): Promise<Answers[Name]> =>
    (await session.customRequest(name, input)) as Answers[Name];
  const { stackFrames } = await ask("stackTrace", { threadId, levels: MAX_FRAMES });
  const lines = stackFrames.flatMap(({ name, line, source }, index) => {
    const path = source?.path && nameOf(source.path, project);
    return path ? `  at ${name} (${path}:${line})` : index ? [] : `  at ${name} (outside the project)`;
  });
  const frameId = stackFrames[0]?.id;
  if (frameId === undefined) return "  The debugger returned no stack trace.";
  const { scopes } = await ask("scopes", { frameId });
  for (const { name, variablesReference } of scopes.filter(({ expensive }) => !expensive).slice(0, MAX_SCOPES)) {
    const { variables } = await ask("variables", { variablesReference });
    lines.push(name, ...variables.slice(0, MAX_VARIABLES).map((each) => shown(each.name, each.value)));
  }
  if (expressions.length) lines.push("Expressions");
  for (const expression of expressions) {
    const asked = ask("evaluate", { expression, frameId, context: "watch" });
    lines.push(shown(expression, await asked.then(({ result }) => result, messageOf)));
  }
  return lines.join("\n");
}
