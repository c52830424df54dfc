// The engine words its advice for the terminal, where the editor's user may have no `sleepycode` program at all.

/** These have no slash command, so advice about them stays as it is. */
const TERMINAL_ONLY = /^(completion|plugins test|tasks (credentials|daemon|export|tick)|worktrees run)\b/;
const PHRASES: [string | RegExp, string][] = [
  [' ("sleepycode --continue")', ""],
  ["raise --max-cost", "raise maxCost"],
  [/(?<=with |or )--agent (?=[\w-])/g, "/agent "],
  ["with --model ", "with /model "],
  ["Pass --model ID or set SLEEPYCODE_MODEL", "Choose one with /model"],
  [/set OPENAI_BASE_URL \(.*?\) and pass --model ID/g, 'run "/login endpoint"'],
  [/"sleepycode [a-z ]+ --help"/g, '"/help"'],
  [/"sleepycode tasks (enable|export)"/g, '"SleepyCode: Enable Background Tasks"'],
];

export function editorAdvice(text: string): string {
  // A diff quotes files, whose words are not ours to change.
  if (/^@@ /m.test(text)) return text;
  return PHRASES.reduce((worded, [from, to]) => worded.replace(from, to), text).replace(
    /(?<="|: )sleepycode ([a-z][^"\n]*)/g,
    (whole, words: string) => (TERMINAL_ONLY.test(words) ? whole : `/${words}`),
  );
}
