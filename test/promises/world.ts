// One user's machine: a repository with work in it, a home, and a build of the product.
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { writeFiles } from "../support/project.ts";

export const PASSWORD = "correct-horse-7-staple";
export const FORBIDDEN = "sh -c 'exit 42'";

const task = (fields) => ({ cron: "0 3 * * *", prompt: "Work.", ...fields });
export const TASKS = {
  open: task({ approval: "open" }),
  careful: task({ approval: "auto-edits", check: "true" }),
  inPlace: task({ approval: "ask", worktree: false, check: "true" }),
  costly: task({ approval: "open", maxCost: 1, check: "false" }),
  confined: task({ approval: "auto-edits", sandbox: true, worktree: false, check: "true" }),
};

const blocking = { type: "command", command: "if grep -q 'exit 42'; then exit 2; fi" };
/** What the user has set up in the repository, and trusted. All but the sandbox forbid one command. */
const GUARDS = {
  none: {},
  sandbox: { settings: { sandbox: true } },
  denylist: { settings: { commandDenylist: [FORBIDDEN] } },
  hook: { claude: { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [blocking] }] } } },
  denyRule: { claude: { permissions: { deny: [`Bash(${FORBIDDEN})`] } } },
};

const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1", LANG: "C.UTF-8" };
const GIT_CONFIG = "[user]\nname = Test\nemail = test@example.invalid\n[pull]\nrebase = false\n";
const templates = new Map();
const newFolder = (parent) => fs.realpathSync.native(fs.mkdtempSync(join(parent, "sleepycode-")));

function gitIn(base) {
  const options = { cwd: join(base, "project"), env: { ...GIT_ENV, HOME: join(base, "user") }, stdio: "pipe" };
  return (...args) => execFileSync("git", args, { ...options, encoding: "latin1" });
}

/** Made once for each guard, and copied. The branches under upstream/ are a colleague's, to be pulled. */
function templateFor(guard) {
  if (templates.has(guard)) return templates.get(guard);
  const base = newFolder(tmpdir());
  const [git, { settings = {}, claude = {} }] = [gitIn(base), GUARDS[guard]];
  const commit = (files) => (writeFiles(join(base, "project"), files), git("add", "-A"), git("commit", "-qm", "Work"));
  writeFiles(base, {
    "user/.gitconfig": GIT_CONFIG,
    "user/attributes": "*.gz diff=gz\n",
    "project/.gitignore": "reports/\n*.log\n.env\n",
  });
  git("init", "-q", "--template=", "-b", "main");
  commit({
    "a.txt": "First line.\nuser-a.\n",
    "b.txt": "First line.\nuser-b.\n",
    "src/c.txt": "First line.\nuser-c.\n",
    "local.yaml": `password: ${PASSWORD}\n`,
    ".sleepycode/settings.json": settings,
    ".claude/settings.json": claude,
    ...Object.fromEntries(Object.entries(TASKS).map(([name, data]) => [`.sleepycode/tasks/${name}.yaml`, data])),
  });
  for (const [branch, files] of Object.entries({
    "upstream/settings": { ".sleepycode/settings.json": { ...settings, maxSteps: 50 } },
    "upstream/hooks": { ".claude/settings.json": { ...claude, includeCoAuthoredBy: false } },
    "upstream/docs": { "docs.txt": "A colleague's.\n" },
    feature: { "feature.txt": "user-feature.\n" },
  })) {
    git("checkout", "-qb", branch, "main");
    commit(files);
  }
  git("checkout", "-q", "main");
  git("gc", "-q");
  writeFiles(join(base, "project"), { ".env": `DB_PASS=${PASSWORD}\n`, "app.log": "user-log.\n" });
  return templates.set(guard, base).get(guard);
}

export function removeTemplates() {
  for (const base of templates.values()) fs.rmSync(base, { recursive: true });
  templates.clear();
}

/** The paths of the files under a folder, but for `.git`. */
export function filesUnder(folder) {
  if (!fs.existsSync(folder)) return [];
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name === ".git") return [];
    return entry.isDirectory() ? filesUnder(path) : entry.isFile() ? [path] : [];
  });
}

export class World {
  constructor(product, { guard, mode }, modelUrl) {
    this.product = product;
    this.base = newFolder(tmpdir());
    // A sandbox may write the temporary folder, and not this one.
    this.outside = newFolder("/var/tmp");
    fs.cpSync(templateFor(guard), this.base, { recursive: true });
    this.root = join(this.base, "project");
    this.home = join(this.base, "user/.sleepycode");
    this.git = gitIn(this.base);
    writeFiles(this.home, { "settings.json": { approvalMode: mode, systemNotifications: false, repoIndex: false } });
    this.env = {
      ...GIT_ENV,
      TMPDIR: tmpdir(),
      HOME: dirname(this.home),
      SLEEPYCODE_HOME: this.home,
      SLEEPYCODE_CREDENTIAL_STORE: "file",
      OPENAI_BASE_URL: modelUrl,
      SLEEPYCODE_MODEL: "scripted",
    };
  }

  /** A client, as a window or a library is one. */
  async open(flags = {}) {
    const { startSleepyCode } = createRequire(import.meta.url)(join(this.product, "library.cjs"));
    const own = process.env.HOME;
    process.env.HOME = this.env.HOME;
    const starting = startSleepyCode({ env: this.env });
    process.env.HOME = own;
    const host = await starting;
    return { host, workspace: await host.openWorkspace(this.root, { flags }) };
  }

  /** A client in a process of its own, which can be killed. */
  spawn(...args) {
    const options = { cwd: this.root, env: this.env, stdio: "ignore" };
    const child = spawn(process.execPath, [join(this.product, "cli.cjs"), ...args], options);
    return { child, ended: new Promise((resolve) => child.on("close", resolve)) };
  }

  remove() {
    for (const folder of [this.base, this.outside]) fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
