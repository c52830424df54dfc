// Finds the programs that some tests need besides Node, git and a shell.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const CACHE = fileURLToPath(new URL("../../.cache", import.meta.url));

/** Each program's other names, and the variable that may give its path. */
const PROGRAMS = {
  actionlint: { variable: "ACTIONLINT" },
  // It can be installed and still be refused a namespace, as in most containers.
  bwrap: { probe: ["--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"] },
  cargo: { probe: ["--version"] },
  chromium: { variable: "CHROMIUM", aliases: ["chromium-browser"] },
  "code-server": { variable: "CODE_SERVER" },
  "dbus-daemon": {},
  "dbus-send": {},
  "firefox-esr": {},
  fish: {},
  "git-lfs": {},
  "gnome-keyring-daemon": {},
  go: {},
  less: {},
  gopls: {},
  ps: {},
  python3: { probe: ["--version"] },
  nsenter: {},
  ntfy: {},
  openssl: {},
  "systemd-analyze": {},
  tmux: {},
  xclip: {},
  "typescript-language-server": {},
  xmllint: {},
  Xvfb: {},
  zsh: {},
};

export function pathOf(name) {
  const { variable, aliases = [], probe } = PROGRAMS[name];
  const folders = [join(CACHE, name, "bin"), ...process.env.PATH.split(delimiter)];
  const files = [name, ...aliases].flatMap((each) => [each, `${each}.exe`]);
  const candidates = folders.flatMap((folder) => files.map((file) => join(folder, file)));
  const path = process.env[variable] ?? candidates.find((each) => fs.existsSync(each));
  return path && (!probe || spawnSync(path, probe).status === 0) ? path : undefined;
}

export const missingPrograms = (names = Object.keys(PROGRAMS)) => names.filter((name) => !pathOf(name));
