import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";
import { contentHash, inject, injectable, SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import { HTTP } from "#kernel/contracts/http";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { LOCKS } from "#kernel/contracts/locks";
import type { Connection } from "#kernel/contracts/logins";
import { download } from "./download.ts";
import { isGguf } from "./gguf.ts";
import { hasRuntime, installRuntime, RUNTIME_VERSION, runtimeFolder } from "./runtime.ts";

interface Source {
  path: string;
  /** Absent for a file that the user has. */
  url?: URL;
}

const usageError = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "usage.login", problem, next });
const nameOf = (path: string): string =>
  basename(path)
    .replace(/\.gguf$/i, "")
    .replace(/[^\w.-]+/g, "-");

@injectable()
export class LocalSetup {
  constructor(@inject(HOST) private readonly host: Host) {}

  async connect(input: CommandInput): Promise<Connection | undefined> {
    const { dialogs, workspace, options } = input;
    const { host } = this;
    const source = await chooseSource(host.home, input);
    if (!source) return undefined;
    const { path } = source;
    const url = isGguf(path) ? undefined : source.url;
    const downloads = [
      ...(hasRuntime(host)
        ? []
        : [`node-llama-cpp ${RUNTIME_VERSION} (up to 200 MB), with npm, to ${runtimeFolder(host)}`]),
      ...(url ? [`${url.origin}${url.pathname} (usually several GB) to ${path}`] : []),
    ];
    if (downloads.length) {
      const detail = ["A local model needs:", ...downloads.map((line) => `- ${line}`)].join("\n");
      if (!(await dialogs.confirm("Download now?", detail))) return undefined;
      const lock = await (await workspace.get(LOCKS)).acquire(join(host.home, "locks", "local-model"));
      if ("holder" in lock)
        throw usageError(`Process ${lock.holder.pid} is downloading a model.`, "Wait until it is done.");
      try {
        if (url) await download(url, path, await workspace.get(HTTP), input);
        if (!hasRuntime(host)) await installRuntime(host, input);
      } finally {
        lock.release();
      }
    }
    const name = options.name?.toString() ?? nameOf(path);
    await workspace.saveSetting(["localModels", name], path);
    return { model: `local/${name}`, text: `${path} is ready to run on this machine.` };
  }
}

async function chooseSource(home: string, { options, dialogs, workspace }: CommandInput): Promise<Source | undefined> {
  const address = options.url?.toString() ?? workspace.settings.get("localModelUrl");
  let file = options.file?.toString();
  if (!file && !options.url && dialogs.interactive) {
    const choice = await dialogs.pick("Which model?", [
      { value: "download", label: `Download ${nameOf(address)}` },
      { value: "file", label: "Use a GGUF file that I have" },
    ]);
    if (choice === "file")
      file = (await dialogs.input("The path of the GGUF file"))?.trim().replace(/^(["'])(.*)\1$/, "$2");
    if (choice !== "download" && !file) return undefined;
  }
  if (file) {
    const path = resolve(
      workspace.root,
      file.replace(/^~(?=[\\/])/, () => homedir()),
    );
    if (isGguf(path)) return { path };
    throw usageError(
      `${path} does not exist, or is not a GGUF file.`,
      "Check the path. Safetensors weights must be converted first.",
    );
  }
  if (!/^https?:\/\//.test(address) || !URL.canParse(address))
    throw usageError(
      "The model's address must start with http:// or https://.",
      "For a file on this machine, use --file.",
    );
  const url = new URL(address);
  // Two publishers often give their files one name.
  const folder = contentHash(url.origin + url.pathname).slice(0, 8);
  return { url, path: join(home, "models", folder, `${nameOf(url.pathname)}.gguf`) };
}
