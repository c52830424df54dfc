// Picks the failures out of the logs of TAP, node:test, Jest, Vitest, Mocha, pytest, unittest, cargo and go.
const FAILURE =
  /^\s*(?:not ok |[✖✗×●] |FAIL\b|--- FAIL|_{3,} .+ _{3,}$|ERROR:|---- .+ ----$|error(?:\[\w+\])?:|panic:|\d+\) |\S+\.go:\d+:\d+:)/;
const BOUNDARY = /^\s*(?:ok\s|[✔✓√] |PASS\b|--- PASS|=== RUN|# Subtest|test .+ \.\.\. ok$|\S+ PASSED)/;
const NOISE =
  /^\s*$|node:internal|\(node:|node_modules[\\/]|^\s*(?:duration_ms|type|failureType):|^\s*(?:---|\.\.\.)$|\/rustc\//;
const LINES_PER_FAILURE = 40;
/** Of a longer failure. Python puts the error at the end of a traceback. */
const LAST_LINES = 15;
const MAX_LINES = 200;
const MAX_LINE_CHARS = 500;
const SUMMARY_LINES = 10;
const NOTICE = /^npm (?:notice|warn (?:config|Unknown \w+ config))\b/i;

const linesOf = (log: string): string[] => log.split(/\r?\n/).filter((line) => !NOTICE.test(line));

const omitted = (count: number): string[] =>
  count > 0 ? [`[${count} ${count === 1 ? "line" : "lines"} omitted]`] : [];

const clipped = (line: string): string =>
  line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)} [the rest of the line is omitted]` : line;

function shortened(failure: string[]): string[] {
  if (failure.length <= LINES_PER_FAILURE + 1) return failure;
  return [
    ...failure.slice(0, LINES_PER_FAILURE - LAST_LINES),
    ...omitted(failure.length - LINES_PER_FAILURE),
    ...failure.slice(-LAST_LINES),
  ];
}

export function summaryOf(log: string, count = SUMMARY_LINES): string {
  const lines = linesOf(log).join("\n").trim().split("\n");
  return [...omitted(lines.length - count), ...lines.slice(-count).map(clipped)].join("\n");
}

export function failuresIn(log: string): string {
  const lines = linesOf(log).filter((line) => !NOISE.test(line));
  if (!lines.some((line) => FAILURE.test(line))) return summaryOf(log, LINES_PER_FAILURE);
  const failures: string[][] = [];
  let current: string[] | undefined;
  for (const line of lines.slice(0, -SUMMARY_LINES)) {
    if (FAILURE.test(line)) failures.push((current = []));
    else if (BOUNDARY.test(line)) current = undefined;
    current?.push(line);
  }
  const kept: string[] = [];
  let left = failures.length;
  for (const failure of failures) {
    if (kept.length >= MAX_LINES) break;
    kept.push(...shortened(failure));
    left--;
  }
  const summary = lines.slice(-SUMMARY_LINES).filter((line) => !BOUNDARY.test(line));
  return [...kept, ...(left ? [`[${left} more failures are not shown]`] : []), ...summary].map(clipped).join("\n");
}
