import type { Screen } from "../tui/screen.ts";
import { visibleWidth } from "../wrap.ts";
import { findProgram } from "./find-program.ts";
import { runInForeground } from "./foreground.ts";

/** What the prompt needs under the text. */
const RESERVED_ROWS = 5;

/** The command line of the pager that `lines` need. Undefined if they fit on the screen, or there is no pager. */
export function pagerFor(screen: Screen, lines: string[]): string | undefined {
  const { env, isTerminal } = screen.output;
  const rows = lines
    .slice(0, screen.rows)
    .reduce((sum, line) => sum + (Math.ceil(visibleWidth(line) / screen.columns) || 1), 0);
  if (!isTerminal || env.TERM === "dumb" || rows <= screen.rows - RESERVED_ROWS) return undefined;
  const pager = env.PAGER?.trim() ?? findProgram(["less"], env);
  return pager && pager !== "cat" ? pager : undefined;
}

/** Shows long text in the user's pager. Short text is printed, and so is any text if the pager cannot start. */
export async function page(screen: Screen, lines: string[]): Promise<void> {
  const { output } = screen;
  const pager = pagerFor(screen, lines);
  if (!pager) return output.lines(lines);
  // These are git's defaults. The user's own LESS may lack R, without which colours show as codes.
  const env = { LESS: `${output.env.LESS ?? "-FX"} -R`, LV: output.env.LV ?? "-c" };
  const ending = await screen.lend(() => runInForeground(pager, output, { input: `${lines.join("\n")}\n`, env }));
  if (ending === "missing")
    output.lines([
      ...lines,
      output.paint("yellow", `The pager could not be started: ${pager}. Check the PAGER variable.`),
    ]);
}
