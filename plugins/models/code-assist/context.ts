// What is sent of a file.
import type { Excerpt } from "#kernel/contracts/code-assist";
import type { Workspace } from "#kernel/contracts/kernel";
import { REDACTION } from "#kernel/contracts/redaction";

/** On each side, since one line can be a whole minified file. */
const MAX_CHARACTERS = 20_000;

/** The cursor's own line, and this many more on each side. */
export function around({ path, before, after }: Excerpt, lines: number): Excerpt {
  const [head, tail] = [before.slice(-MAX_CHARACTERS), after.slice(0, MAX_CHARACTERS)];
  return {
    path,
    before: head
      .split("\n")
      .slice(-lines - 1)
      .join("\n"),
    after: tail.split("\n", lines + 1).join("\n"),
  };
}

/** Undefined if a secret spans two of the texts, as when the cursor is in one. */
export async function withoutSecrets(workspace: Workspace, texts: string[]): Promise<string[] | undefined> {
  const scope = await workspace.openRun();
  try {
    const redaction = await scope.find(REDACTION);
    const clear = (text: string): string => {
      const filter = redaction?.stream();
      return filter ? Buffer.concat([filter.push(Buffer.from(text)), filter.end()]).toString() : text;
    };
    const cleared = texts.map(clear);
    return cleared.join("") === clear(texts.join("")) ? cleared : undefined;
  } finally {
    await scope.dispose();
  }
}
