// What shows how this repository writes its commit messages.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { ifPresent, readText } from "#kernel/api";
import { PROMPT_SECTIONS } from "#kernel/contracts/context";
import { OPEN_CLASSES, PATHS } from "#kernel/contracts/files";
import { GIT } from "#kernel/contracts/git";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";

const COMMITS = 12;
const MAX_FILE_BYTES = 256 * 1024;
const GUIDES = ["CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md"];
const ABOUT_COMMITS = /\bcommit/i;

export interface Style {
  /** Newest first. */
  messages: string[];
  conventions: string;
  template: string;
}

/** The sections of a Markdown text whose heading mentions commits, and any other paragraph or list item that does. */
function aboutCommits(text: string): string[] {
  let level = 0;
  return text.split(/\r?\n(?=\r?\n|#+ |[-*] )/).flatMap((block) => {
    const depth = /^\s*(#+) /.exec(block)?.[1]?.length;
    if (depth && (!level || depth <= level)) level = ABOUT_COMMITS.test(block.trim().split("\n", 1).join()) ? depth : 0;
    return (level || ABOUT_COMMITS.test(block)) && block.trim() ? block.trim() : [];
  });
}

function smallText(path: string): string {
  const stats = ifPresent(() => statSync(path));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? readText(path) : "";
}

export async function styleOf(run: Run, signal: AbortSignal): Promise<Style> {
  const { scope } = run;
  const [git, paths, { root }] = [await scope.get(GIT), await scope.get(PATHS), await scope.get(WORKSPACE)];
  const openText = (path: string): string => {
    const file = paths.classify(path);
    return OPEN_CLASSES.includes(file.class) ? smallText(file.absolute) : "";
  };
  const format = ["-z", "--no-merges", "--no-show-signature", "--format=%B"];
  // A repository may have no commit yet.
  const log = await git.read(["log", `-${COMMITS}`, ...format], { signal, accept: [128] });
  const query = ["config", "-z", "--show-scope", "--type=path", "commit.template"];
  const [origin = "", template = ".gitmessage"] = (await git.run(query, { signal, accept: [1] })).fields;
  const section = (await scope.contributions(PROMPT_SECTIONS)).find(({ data }) => data.name === "instructions");
  const instructions = (await (await section?.load())?.(run)) ?? "";
  return {
    messages: log.fields.map((message) => message.trim()),
    conventions: [instructions, ...GUIDES.map(openText)].flatMap(aboutCommits).join("\n"),
    // Only the user's own configuration may name a file outside the workspace.
    template: ["global", "system"].includes(origin) ? smallText(resolve(root, template)) : openText(template),
  };
}
