/** One argument, without its quotes. The home folder is `~`, however it was written. */
export interface Word {
  text: string;
  /** Its value is known only when the command runs. */
  dynamic?: boolean;
  /** All that a dynamic word can become, where the command itself sets its variables. */
  values?: Word[];
  /** It is replaced by the names that `find` or `xargs` supplies. */
  isFound?: boolean;
  /** The shell will expand wildcards in it. */
  glob?: boolean;
}

/** One simple command. One with no words is a bare assignment or redirection, or code that is no command. */
export interface Segment {
  source: string;
  words: Word[];
  /** The variables that it sets. */
  variables: string[];
  /** The files of its redirections. */
  reads: Word[];
  writes: Word[];
  /** The text of its here-document or here-string. */
  input?: Word;
  /** It is shell code other than a command, such as a function's definition. */
  isCode?: boolean;
  /** It is in a loop, with no subshell of its own, so each round starts where the last one ended. */
  repeats?: boolean;
}

export interface ParsedCommand {
  segments: Segment[];
  /** Why the shell may see more in the text than `segments`. */
  doubt?: string;
}

export type ShellKind = "bash" | "powershell";

export function segmentOf(source: string, parts: Partial<Segment> = {}): Segment {
  return { source, words: [], variables: [], reads: [], writes: [], ...parts };
}

export function joinWords(parts: Word[], separator = ""): Word {
  return {
    text: parts.map(({ text }) => text).join(separator),
    ...(parts.some(({ dynamic }) => dynamic) && { dynamic: true }),
    ...(parts.some(({ glob }) => glob) && { glob: true }),
  };
}
