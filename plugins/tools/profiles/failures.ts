// Picks the failures out of the logs of TAP, node:test, Jest, Vitest, Mocha, pytest, unittest, cargo and go.
const FAILURE =
  /^\s*(?:not ok |[✖✗×●] |FAIL\b|--- FAIL|_{3,} .+ _{3,}$|ERROR:|---- .+ ----$|error(?:\[\w+\])?:|panic:|\d+\) |\S+\.go:\d+:\d+:)/;
const BOUNDARY = /^\s*(?:ok\s|[✔✓√] |PASS\b|--- PASS|=== RUN|# Subtest|test .+ \.\.\. ok$|\S+ PASSED)/;
const NOISE =
  /^\s*$|node:internal|\(node:|node_modules[\\/]|^\s*(?:duration_ms|type|failureType):|^\s*(?:---|\.\.\.)$|\/rustc\//;
const LINES_PER_FAILURE = 40;
const MAX_LINES = 200;
const SUMMARY_LINES = 10;

export function summaryOf(log: string, count = SUMMARY_LINES): string {
  return log.trimEnd().split("\n").slice(-count).join("\n");
}

export function failuresIn(log: string): string {
  const lines = log.split(/\r?\n/).filter((line) => !NOISE.test(line));
  const kept: string[] = [];
  let [room, omitted, found] = [0, 0, false];
  for (const [index, line] of lines.entries()) {
    if (FAILURE.test(line)) {
      found = true;
      room = kept.length < MAX_LINES ? LINES_PER_FAILURE : 0;
      if (!room) omitted++;
    } else if (BOUNDARY.test(line)) room = 0;
    if (room-- > 0 || (index >= lines.length - SUMMARY_LINES && !BOUNDARY.test(line))) kept.push(line.slice(0, 500));
  }
  if (!found) return summaryOf(log, LINES_PER_FAILURE);
  return [...kept, ...(omitted ? [`[${omitted} more failures are not shown]`] : [])].join("\n");
}
