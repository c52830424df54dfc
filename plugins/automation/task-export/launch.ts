// How a service manager starts the daemon.
import { execFileSync } from "node:child_process";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { saveFile } from "#kernel/api";
import type { CommandInput } from "#kernel/contracts/commands";
import type { Host } from "#kernel/contracts/kernel";

export interface Folders {
  home: string;
  userFolder: string;
}

export interface Launch extends Folders {
  /** Starts the CLI. */
  program: string[];
  args: string[];
  env: Record<string, string>;
}

/** What the model's choice may depend on. Keys never go into a unit. */
const PASSED_VARIABLES = [
  "PATH",
  "SLEEPYCODE_MODEL",
  "OPENAI_BASE_URL",
  "ANTHROPIC_BASE_URL",
  "HTTPS_PROXY",
  "NO_PROXY",
  "NODE_EXTRA_CA_CERTS",
];

const LAUNCHER = `// Starts the newest installed SleepyCode extension as the CLI. Written by "Enable Background Tasks".
const { existsSync, readdirSync } = require("node:fs");
const { join } = require("node:path");
const { folder, prefix, fallback } = require("./launcher.json");
const names = readdirSync(folder).filter((name) => name.startsWith(prefix)).sort((a, b) => b.localeCompare(a, "en", { numeric: true }));
require([...names.map((name) => join(folder, name, "cli.cjs")), fallback].find(existsSync) ?? fallback);
`;

/** The editor's own runtime moves when the editor updates, so a Node on the PATH is preferred. */
function nodeFor({ env }: Host): string {
  try {
    const script = "parseInt(process.versions.node) >= 20 ? process.execPath : ''";
    return (
      execFileSync("node", ["-p", script], { env, encoding: "utf8", windowsHide: true }).trim() || process.execPath
    );
  } catch {
    return process.execPath;
  }
}

/** An extension's folder is named for its version, so the service starts a script that looks for the newest. */
async function writeLauncher({ home, productRoot }: Host): Promise<string> {
  const prefix = basename(productRoot).replace(/(?<=-)\d+\.\d+\.\d+.*/, "");
  const target = { version: 1, folder: dirname(productRoot), prefix, fallback: join(productRoot, "cli.cjs") };
  await saveFile(join(home, "bin", "launcher.json"), JSON.stringify(target, null, 2));
  await saveFile(join(home, "bin", "launcher.cjs"), LAUNCHER);
  return join(home, "bin", "launcher.cjs");
}

export function foldersOf({ home, env }: Host): Folders {
  return { home, userFolder: env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || homedir() };
}

export async function launchOf(
  host: Host,
  { workspace, namesFolder }: Pick<CommandInput, "workspace" | "namesFolder">,
): Promise<Launch> {
  const inEditor = host.hostKind === "vscode";
  const carried = PASSED_VARIABLES.flatMap((name): [string, string][] => {
    const value = host.env[name];
    return value && !/:\/\/[^/]*@/.test(value) ? [[name, value]] : [];
  });
  return {
    program: inEditor
      ? [nodeFor(host), await writeLauncher(host)]
      : [process.execPath, join(host.productRoot, "cli.cjs")],
    args: ["tasks", "daemon", ...(namesFolder ? ["--dir", workspace.root] : [])],
    env: { ...Object.fromEntries(carried), SLEEPYCODE_HOME: host.home, ...(inEditor && { ELECTRON_RUN_AS_NODE: "1" }) },
    ...foldersOf(host),
  };
}
