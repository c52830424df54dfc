import { SleepyError } from "#kernel/api";
import { eachLine } from "./lines.ts";

const ASIDE = /^(?:\/\/|#|\{?\/\*|\*|<!--|--|;|%|'|"""|[[(<]|\.\.\.|…|rem\b)/i;
const ELLIPSIS = /\.\.\.|…/;
const THING =
  "(?:file|code|class|function|method|implementation|content|module|component|test|import|line|logic|config|configuration|document|section|style|route|field)(?:e?s)?";
const KEPT = "(?:unchanged|unmodified|omitted|(?:the )?same(?: as (?:before|above))?|as (?:before|is|it was)|here)";
const QUALIFIER = "(?:rest of|remainder of|remaining|existing|previous|original|other|unchanged)";
const VERB = "(?: (?:is|are|remains?|stays?|goes|go|left|kept))?";

/** Beside an ellipsis, a hint is enough. */
const HINT = new RegExp(
  `\\b(?:${QUALIFIER}(?: \\w+){0,2} ${THING}|unchanged|omitted|truncated|same as (?:before|above)|the rest|for brevity)\\b`,
);
/** Without one, the comment must say nothing else. */
const PHRASE = new RegExp(
  `^(?:(?:keep |all )?(?:the )?${QUALIFIER}(?: \\w+){0,2} ${THING}(?:${VERB} ${KEPT})?|(?:the )?(?:rest|everything else|${THING})${VERB} ${KEPT}|unchanged|same as before)(?: for brevity| below| above)?$`,
);

function isPlaceholder(line: string): boolean {
  if (line.length > 160 || !ASIDE.test(line)) return false;
  const words = (line.toLowerCase().match(/\w+/g) ?? []).join(" ").replace(/^rem /, "");
  return PHRASE.test(words) || (ELLIPSIS.test(line) && HINT.test(words));
}

function* filledLines(text: string): Generator<string> {
  for (const line of eachLine(text)) if (line.trim()) yield line.trim();
}

/** Refuses new text in which a remark such as "rest of the file unchanged" replaces real lines. */
export function assertNoPlaceholder(before: string, after: string, name: string): void {
  const newLines = [...filledLines(after)];
  const suspects = newLines.filter(isPlaceholder);
  if (!suspects.length) return;
  const [added, kept] = [new Set(suspects), new Set(newLines)];
  let [oldLines, lost] = [0, 0];
  for (const line of filledLines(before)) {
    oldLines++;
    added.delete(line);
    if (!kept.has(line) && !ASIDE.test(line)) lost++;
  }
  const [placeholder] = added;
  const shrinks = newLines.length - suspects.length < oldLines;
  const losesContent = lost > 2 || (lost > 0 && shrinks) || oldLines > 2 * newLines.length;
  if (placeholder && losesContent)
    throw new SleepyError({
      code: "file.placeholder",
      problem: `${name} is unchanged: the placeholder "${placeholder}" would replace real content.`,
      next: "Write the text out in full, or edit just the lines that change.",
    });
}
