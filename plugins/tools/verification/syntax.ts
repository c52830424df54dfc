import { basename } from "node:path";
import { compileFunction } from "node:vm";
import { DocumentError, parseJsonc } from "#kernel/api";
import { GRAMMARS, type SyntaxNode } from "#kernel/contracts/grammars";
import type { Run } from "#kernel/contracts/runs";
import type { FileWrite } from "#kernel/contracts/tools";

const MAX_BYTES = 512 * 1024;
const MODULE_SYNTAX =
  /^export (?=const |let |var |function|class |async )|^import [\w\s{},*$]{1,2000} from (["'])[^"'\n]+\1/gm;
/** Macros make valid C and C++ look wrong to a parser, and shell scripts come in many dialects. */
const UNRELIABLE = ["cpp", "bash", "powershell"];

interface SyntaxProblem {
  line: number;
  what: string;
}

/** Compiling runs nothing. It clears most JavaScript without the cost of loading a grammar. */
function compiles(text: string): boolean {
  try {
    compileFunction(text.replace(MODULE_SYNTAX, ""));
    return true;
  } catch {
    return false;
  }
}

function problemsUnder(root: SyntaxNode): SyntaxProblem[] {
  const problems: SyntaxProblem[] = [];
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    const inner = node.children.filter((child): child is SyntaxNode => Boolean(child?.hasError));
    if (inner.length) stack.push(...inner.reverse());
    else if (node.hasError)
      problems.push({
        line: node.startPosition.row + 1,
        what: node.isMissing
          ? `"${node.type}" is missing`
          : `near ${JSON.stringify(node.text.split("\n", 1)[0]?.slice(0, 60))}`,
      });
  }
  return problems;
}

async function problemsIn(path: string, bytes: Buffer, { scope }: Run): Promise<SyntaxProblem[]> {
  const text = new TextDecoder().decode(bytes);
  if (/\.jsonc?$/i.test(path))
    return parseJsonc(text).then(
      () => [],
      (error: unknown) =>
        error instanceof DocumentError ? [{ line: error.line ?? 1, what: error.message.replace(/\.$/, "") }] : [],
    );
  if (/\.[cm]?js$/i.test(path) && compiles(text)) return [];
  const grammars = await scope.find(GRAMMARS);
  const language = grammars?.languageOf(path);
  return grammars && language && !UNRELIABLE.includes(language) ? grammars.parse(language, text, problemsUnder) : [];
}

/** A warning, if the file parses worse than it did. */
export async function newSyntaxError({ path, before, after }: FileWrite, run: Run): Promise<string[]> {
  if (after.length > MAX_BYTES) return [];
  const now = await problemsIn(path, after, run);
  const earlier = now.length && before ? await problemsIn(path, before, run) : [];
  if (now.length <= earlier.length) return [];
  const problem = now.find(({ what }) => !earlier.some((each) => each.what === what)) ?? now[0];
  return [`Warning: this edit leaves a syntax error in ${basename(path)} at line ${problem?.line}: ${problem?.what}.`];
}
