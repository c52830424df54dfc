import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { ifPresent, SleepyError } from "#kernel/api";
import type { Screen } from "../tui/screen.ts";
import { findEditor } from "./find-program.ts";
import { runInForeground } from "./foreground.ts";

const noEditor = (problem: string): SleepyError =>
  new SleepyError({
    code: "config.no-editor",
    problem,
    next: 'Set the VISUAL or EDITOR environment variable to a command such as "nano" or "code -w".',
  });

/** The text as the user saved it. Undefined if the editor exits with an error, as Vim does after `:cq`. */
export async function editText(screen: Screen, text: string, fileName: string): Promise<string | undefined> {
  const { output } = screen;
  const editor = findEditor(output.env);
  if (!editor) throw noEditor("No text editor was found.");
  const folder = fs.mkdtempSync(join(tmpdir(), "sleepycode-"));
  const file = join(folder, basename(fileName));
  try {
    fs.writeFileSync(file, text, { mode: 0o600 });
    const ending = await screen.lend(async () => {
      // An editor with a window of its own leaves the terminal silent.
      output.stream.write(output.paint("dim", "Waiting for your editor to close the file…"));
      return runInForeground(editor, output, { file }).finally(() => output.stream.write("\r\x1b[K"));
    });
    if (ending === "missing") throw noEditor(`The editor could not be started: ${editor}`);
    const saved = ending === "done" ? ifPresent(() => fs.readFileSync(file)) : undefined;
    return saved && new TextDecoder().decode(saved).replaceAll("\r\n", "\n");
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
