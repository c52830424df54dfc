// For those who write a plugin: a starter, and a way to run its tests.
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { SleepyError, TRUST_ACTION } from "#kernel/api";
import { type CommandInput, type CommandResult, isDismissed, type ResultOf } from "#kernel/contracts/commands";
import { HOST } from "#kernel/contracts/kernel";
import { forgetDisabled, pluginNamed } from "./manage.ts";

export async function createPlugin(
  { args, options, dialogs, workspace }: CommandInput,
  assets: string,
): Promise<ResultOf<"plugins new">> {
  const typed = args[0] ?? (await dialogs.input("The plugin's id, such as word-count"));
  if (isDismissed(typed, dialogs)) return { json: undefined };
  const id = typed?.trim() ?? "";
  if (!/^[a-z][a-z\d-]{0,49}$/.test(id))
    throw new SleepyError({
      code: "usage.bad-name",
      problem: "A plugin id must start with a lowercase letter, and contain only lowercase letters, digits and -.",
      next: 'Choose an id such as "word-count".',
    });
  const folder = join(
    options.user ? (await workspace.get(HOST)).home : join(workspace.configRoot, ".sleepycode"),
    "plugins",
    id,
  );
  if (fs.existsSync(folder) || workspace.plugins().some((plugin) => plugin.id === id))
    throw new SleepyError({
      code: "usage.exists",
      problem: `A plugin "${id}" already exists.`,
      next: "Choose another id.",
    });
  await forgetDisabled(id, workspace, "workspace");
  const tool = `${id.replaceAll("-", "_")}_count`;
  fs.mkdirSync(folder, { recursive: true });
  for (const name of fs.readdirSync(join(assets, "starter"))) {
    const text = fs.readFileSync(join(assets, "starter", name), "utf8");
    fs.writeFileSync(
      join(folder, name.replace(/\.txt$/, "")),
      text.replaceAll("{{id}}", id).replaceAll("{{tool}}", tool),
    );
  }
  await (options.user ? workspace.reload() : workspace.trust.consent([folder]));
  const advice = options.user ? "" : "\nIf you edit the plugin outside VS Code, trust it again afterwards.";
  const disabled = workspace.settings.get("disabledPlugins").includes(id)
    ? " It is disabled, because you disabled another project's plugin with this id."
    : "";
  return {
    text: `Wrote ${folder}, which adds the tool ${tool}.${disabled}${advice}`,
    actions: [{ label: "Test the plugin", command: ["plugins", "test", id] }, ...(options.user ? [] : [TRUST_ACTION])],
    json: { name: id, path: join(folder, "plugin.yaml") },
    open: join(folder, "index.mjs"),
  };
}

export async function runTests({ args: [given = "."], workspace, signal }: CommandInput): Promise<CommandResult> {
  const path = resolve(workspace.root, given);
  const cwd = fs.existsSync(join(path, "plugin.yaml")) ? path : dirname(pluginNamed(given, workspace).path);
  const host = await workspace.get(HOST);
  const env = { ...host.env, SLEEPYCODE_TEST_KIT: pathToFileURL(join(host.productRoot, "testing.cjs")).href };
  const [status] = (await once(
    spawn(process.execPath, ["--test"], { cwd, env, signal, stdio: "inherit" }),
    "exit",
  )) as [number | null];
  return { exitCode: status ? 1 : 0 };
}
