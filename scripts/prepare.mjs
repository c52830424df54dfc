// npm runs this after "npm install" in a clone, before "npm pack" and "npm test", and in its own clone of a git URL.
// It is plain JavaScript because the build tools may not be installed yet.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const { env } = process;

/** Runs npm on this folder, without the global settings that "npm install -g" hands down. */
function npm(...args) {
  const local = Object.entries(env).filter(([name]) => !/^npm_config_(global|location|prefix|dry_run)$/i.test(name));
  // Standard output is kept clear for "npm pack", whose callers read the file's name from it.
  const { status } = spawnSync(process.execPath, [env.npm_execpath, ...args], {
    env: Object.fromEntries(local),
    stdio: ["ignore", 2, 2],
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * For "npm install -g <git URL>", npm links its temporary clone into the global folder, unpacks the package through
 * that link and then deletes the clone. With a real folder in the link's place, the package stays. The link has also
 * displaced the dependencies that npm had unpacked there, so the clone's are copied in.
 */
function replaceLinkToTemporaryClone() {
  if (!env._PACOTE_NO_PREPARE_ || !env.npm_config_global_prefix) return;
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const link = join(env.npm_config_global_prefix, modules, env.npm_package_name);
  if (!existsSync(link) || !lstatSync(link).isSymbolicLink() || realpathSync(link) !== realpathSync(".")) return;
  unlinkSync(link);
  mkdirSync(link);
  for (const folder of ["node_modules/@vscode", "node_modules/@napi-rs"].filter(existsSync))
    for (const name of readdirSync(folder).filter((each) => /^(ripgrep|keyring)/.test(each)))
      cpSync(join(folder, name), join(link, folder, name), { recursive: true });
}

const SOURCE_FOLDERS = ["agents", "commands", "entries", "kernel", "plugins", "schemas", "scripts", "skills", "ui"];

/** npm prepares a git URL twice in a row. The types are the build's last output, and a folder changes when it loses a file. */
function isBuilt() {
  const builtAt = statSync("dist/types/entries/library.d.ts", { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const inputs = [
    ...readdirSync(".").filter((name) => /\.(json|mjs)$/.test(name)),
    ...SOURCE_FOLDERS.flatMap((folder) => [
      folder,
      ...readdirSync(folder, { recursive: true }).map((path) => join(folder, path)),
    ]),
  ];
  return inputs.every((path) => statSync(path).mtimeMs < builtAt);
}

if (!existsSync("node_modules/rollup")) npm("ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund");
if (!isBuilt()) npm("run", "build");
replaceLinkToTemporaryClone();
