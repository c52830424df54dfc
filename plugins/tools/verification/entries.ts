// Splits the output of compilers, linters and test runners into single problems.
const LOCATION = /([^\s"'`()[\]:]+\.\w{1,8})(?::(\d+)|\((\d+),\d+\))/;
/** tsc, mypy, flake8, go and cargo's short form. */
const STARTS_WITH_LOCATION = /^\s*(?:vet: |[A-Za-z]:)?[^\s"'`()[\]:]+\.\w{1,8}(?::\d+|\(\d+,\d+\))\S*\s+\S/;
/** rustc, Ruff and oxlint, whose location comes on a later line. */
const HEADLINE = /^(?:(?:error|warning)(?:\[\w+\])?: |[A-Z]+\d{3,4} |\s{2}[x!×⚠] )/;
/** ESLint names the file once, above its rows. */
const [FILE_HEADING, ROW] = [/^\S+\.\w{1,8}$/, /^\s+\d+:\d+\s+\S/];
const FAILED_TEST = /^\s*(?:not ok |[✖✗●] |FAIL[: ]|FAILED |ERROR[: ]|--- FAIL|test .+ FAILED$)/;
const MAX_LINES = 12;

export interface Entry {
  text: string;
  file?: string;
  line?: number;
  /** Its first line without the file and the numbers, which stays the same when edits move the problem. */
  message: string;
}

export function entriesIn(output: string): Entry[] {
  const blocks: { lines: string[]; heading?: string }[] = [];
  let [heading, isOpen] = ["", false];
  for (const line of output.split(/\r?\n/).map((each) => each.slice(0, 500))) {
    const lines = blocks.at(-1)?.lines ?? [];
    if (FILE_HEADING.test(line)) [heading, isOpen] = [line, false];
    else if ([STARTS_WITH_LOCATION, HEADLINE, ROW, FAILED_TEST].some((start) => start.test(line))) {
      blocks.push({ lines: [line], heading: ROW.test(line) ? heading : undefined });
      isOpen = true;
    } else if (!/^(?:\s+\S|\d+\s+\|)/.test(line)) isOpen = false;
    else if (isOpen && lines.length < MAX_LINES) lines.push(line);
  }
  return blocks.flatMap(({ lines, heading: named }) => {
    const [first = ""] = lines;
    const location = named ? undefined : LOCATION.exec(lines.join("\n"));
    const file = named ?? location?.[1];
    if (!file && !FAILED_TEST.test(first)) return [];
    const line = Number.parseInt(location?.[2] ?? location?.[3] ?? first) || undefined;
    const message = first
      .replace(file ?? "", "")
      .replace(/\b\d[\d.]*(?:m?s)?\b/g, "#")
      .replace(/\s+/g, " ");
    return [{ text: `${named ?? ""}${lines.join("\n")}`, file, line, message }];
  });
}
