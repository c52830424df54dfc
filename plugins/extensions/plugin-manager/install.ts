import fs from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { actionsOf, formatProblem, ifPresent, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { GIT } from "#kernel/contracts/git";
import { HOST } from "#kernel/contracts/kernel";
import { declarationsOf } from "./declarations.ts";

const MAX_FILES = 20_000;
const MAX_BYTES = 200 * 1024 * 1024;
const GIT_URL = /^(?:(?:https?|git|ssh|file):\/\/|[\w.-]+@[\w.-]+:)/;

const refusal = (problem: string): SleepyError =>
  new SleepyError({ code: "usage.bad-plugin", problem, next: "Nothing was installed." });

function copyFolder(from: string, to: string): void {
  const root = fs.realpathSync(from);
  let [count, bytes] = [0, 0];
  const filter = (path: string): boolean => {
    if (basename(path) === ".git") return false;
    if (path !== root && !ifPresent(() => fs.realpathSync(path))?.startsWith(root + sep))
      throw refusal(`${path} is a link that points outside the plugin's folder.`);
    if (++count > MAX_FILES || (bytes += fs.statSync(path).size) > MAX_BYTES)
      throw refusal(`The plugin is over the limit of ${MAX_FILES} files or ${MAX_BYTES >> 20} MiB.`);
    return true;
  };
  fs.cpSync(root, to, { recursive: true, dereference: true, filter });
}

/** The folder that contains the source's files, and for a git URL their commit. */
async function obtain(
  source: string,
  scratch: string,
  { workspace, signal }: CommandInput,
): Promise<{ folder: string; commit?: string }> {
  if (!GIT_URL.test(source)) {
    const folder = resolve(workspace.root, source);
    if (fs.existsSync(folder)) return { folder };
    throw new SleepyError({
      code: "usage.bad-source",
      problem: `"${source}" is neither a folder nor a git URL.`,
      next: "Check the path.",
    });
  }
  const [url = "", ref = "HEAD"] = source.split("#");
  const git = await workspace.get(GIT);
  const options = {
    cwd: join(scratch, "clone"),
    signal,
    env: { GIT_ALLOW_PROTOCOL: "https:http:ssh:git:file", GIT_LFS_SKIP_SMUDGE: "1" },
  };
  fs.mkdirSync(options.cwd);
  for (const args of [
    ["init", "--quiet"],
    ["fetch", "--quiet", "--depth=1", "--", url, ref],
    ["checkout", "--quiet", "FETCH_HEAD"],
  ])
    await git.run(args, options);
  return { folder: options.cwd, commit: (await git.run(["rev-parse", "HEAD"], options)).text };
}

/** The user approves a staged copy, so the source cannot change meanwhile. Nothing of the plugin runs. */
export async function installPlugin(input: CommandInput): Promise<CommandResult> {
  const { args, dialogs, workspace } = input;
  const source = args[0] ?? (await dialogs.input("A folder or a git URL"));
  if (!source)
    throw new SleepyError({
      code: "usage.bad-source",
      problem: "No source was given.",
      next: "Pass a folder or a git URL.",
    });
  const host = await workspace.get(HOST);
  fs.mkdirSync(join(host.home, "plugins"), { recursive: true });
  const scratch = fs.mkdtempSync(join(host.home, "plugins", ".new-"));
  try {
    const { folder, commit } = await obtain(source, scratch, input);
    const [staged, old] = [join(scratch, "staged"), join(scratch, "old")];
    const first = await host.inspectPlugin(folder);
    if (!first.manifest || first.problems.some(({ severity }) => severity === "error"))
      throw refusal(first.problems.map(formatProblem).join("\n"));
    copyFolder(folder, staged);
    const { manifest = first.manifest } = await host.inspectPlugin(staged);
    const detail = declarationsOf(manifest, workspace.plugins()) + (commit ? `\nCommit: ${commit}` : "");
    if (!(await dialogs.confirm(`Install the plugin "${manifest.id}"?`, detail)))
      return { text: "Nothing was changed.", exitCode: 2 };
    const place = join(host.home, "plugins", manifest.id);
    ifPresent(() => fs.renameSync(place, old));
    try {
      fs.renameSync(staged, place);
    } catch (error) {
      ifPresent(() => fs.renameSync(old, place));
      throw error;
    }
    await workspace.reload();
    const { state, reason, path } = workspace.plugins().find((plugin) => plugin.path.startsWith(place + sep)) ?? {};
    return {
      text: `Installed ${manifest.id} in ${place}.${reason ? ` The plugin is ${state}: ${reason}` : ""}`,
      json: { name: manifest.id, path, commit, state },
      actions: actionsOf(...(await workspace.problems()).filter(({ plugin }) => plugin === manifest.id)),
    };
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
