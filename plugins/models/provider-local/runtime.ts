import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import spawn from "cross-spawn";
import { codeOf, SleepyError } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Host } from "#kernel/contracts/kernel";
import { SET_UP_ACTION } from "./actions.ts";
import type { Runtime } from "./llama-types.ts";

export const RUNTIME_VERSION = "3.22.3";
/** npm reports no total, so the bar counts its requests against about as many as an install makes. */
const USUAL_REQUESTS = 240;
/** The makers' own builds. CUDA's are left out for their size: Vulkan drives the same cards. */
const BINARIES: Record<string, string[]> = {
  "darwin-arm64": ["mac-arm64-metal"],
  "darwin-x64": ["mac-x64"],
  "linux-arm64": ["linux-arm64"],
  "linux-x64": ["linux-x64", "linux-x64-vulkan"],
  "win32-arm64": ["win-arm64"],
  "win32-x64": ["win-x64", "win-x64-vulkan"],
};

export const runtimeFolder = ({ home }: Host): string => join(home, "runtimes", `node-llama-cpp-${RUNTIME_VERSION}`);
const entryIn = (folder: string): string => join(folder, "node_modules", "node-llama-cpp", "dist", "index.js");
export const hasRuntime = (host: Host): boolean => existsSync(entryIn(runtimeFolder(host)));

export async function loadRuntime(host: Host): Promise<Runtime> {
  if (hasRuntime(host)) return (await import(pathToFileURL(entryIn(runtimeFolder(host))).href)) as Runtime;
  throw new SleepyError({
    code: "config.local-runtime",
    problem: "The runtime for local models is not installed.",
    next: "Set up a local model to install it.",
    actions: [SET_UP_ACTION],
  });
}

/** No package's install script runs, and the folder takes its name only when it is whole. */
export async function installRuntime(host: Host, { dialogs, signal, workspace }: CommandInput): Promise<void> {
  const platform = `${process.platform}-${process.arch}`;
  const binaries = BINARIES[platform];
  if (!binaries)
    throw failure(`node-llama-cpp has no build for ${platform}.`, "Use Ollama or llama.cpp as an endpoint.");
  const packages = ["node-llama-cpp", ...binaries.map((name) => `@node-llama-cpp/${name}`)];
  const stage = `${runtimeFolder(host)}.part`;
  rmSync(stage, { recursive: true, force: true });
  mkdirSync(stage, { recursive: true });
  const dependencies = Object.fromEntries(packages.map((name) => [name, RUNTIME_VERSION]));
  writeFileSync(join(stage, "package.json"), JSON.stringify({ private: true, dependencies }));

  const registry = workspace.settings.get("localRuntimeRegistry");
  const flags = [
    "--ignore-scripts",
    "--omit=optional",
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--loglevel=http",
  ];
  const npm = spawn("npm", ["install", "--prefix", stage, ...flags, ...(registry ? ["--registry", registry] : [])], {
    cwd: stage,
    env: host.env,
    stdio: ["ignore", "ignore", "pipe"],
    signal,
    windowsHide: true,
  });
  const errors: string[] = [];
  let requests = 0;
  if (npm.stderr)
    createInterface(npm.stderr).on("line", (line) => {
      if (/^npm (error|ERR!)/.test(line)) errors.push(line.replace(/^npm \S+ ?/, ""));
      dialogs.progress("Downloading the runtime", Math.min(++requests / USUAL_REQUESTS, 0.99));
    });
  try {
    const [status] = (await once(npm, "close")) as [number | null];
    if (status !== 0)
      throw failure(
        `npm could not download the runtime: ${errors.slice(0, 3).join(" ")}`,
        'Check the network and "localRuntimeRegistry", then try again.',
      );
    rmSync(runtimeFolder(host), { recursive: true, force: true });
    renameSync(stage, runtimeFolder(host));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    throw failure(
      "npm is needed to download the runtime, but it is not on the PATH.",
      "Install Node.js, then try again.",
    );
  } finally {
    rmSync(stage, { recursive: true, force: true, maxRetries: 3 });
  }
}

const failure = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "local.runtime", problem, next });
