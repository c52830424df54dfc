import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import type { Host } from "#kernel/contracts/kernel";
import type { Shell } from "#kernel/contracts/shell";

export interface FoundShell {
  kind: Shell["kind"];
  /** For the model. */
  name: string;
  argv: Shell["argv"];
}

const POWERSHELL_START =
  "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); $ProgressPreference = 'SilentlyContinue'";
/** PowerShell would turn every failing program's exit code into 1. */
const POWERSHELL_END = "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";

function bash(program: string, name: string): FoundShell {
  return { kind: "bash", name, argv: (command) => [program, "-c", command] };
}

export function findShell(
  env: Host["env"],
  platform = process.platform,
  exists: (path: string) => boolean = existsSync,
): FoundShell {
  const path = platform === "win32" ? win32 : posix;
  const variable = (name: string): string =>
    env[name] ?? Object.entries(env).find(([key]) => key.toUpperCase() === name)?.[1] ?? "";
  // A relative entry would let a repository supply the shell.
  const onPath = (name: string): string[] =>
    variable("PATH")
      .split(path.delimiter)
      .filter((folder) => path.isAbsolute(folder))
      .map((folder) => path.join(folder, name));

  if (platform !== "win32") {
    const program = [...onPath("bash"), "/bin/bash"].find(exists);
    return program ? bash(program, "bash") : bash("/bin/sh", "POSIX sh (there is no bash)");
  }
  // A bash.exe on the PATH may be WSL's, which sees another file system.
  const gitBash = [
    ...onPath("git.exe")
      .filter(exists)
      .map((git) => path.join(git, "../..")),
    path.join(variable("PROGRAMFILES"), "Git"),
    path.join(variable("LOCALAPPDATA"), "Programs/Git"),
  ]
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, "bin/bash.exe"))
    .find(exists);
  if (gitBash) return bash(gitBash, "Git Bash on Windows (write paths with forward slashes)");

  const modern = onPath("pwsh.exe").find(exists);
  const program =
    modern ?? path.join(variable("SYSTEMROOT") || "C:\\Windows", "System32/WindowsPowerShell/v1.0/powershell.exe");
  return {
    kind: "powershell",
    name: modern ? "PowerShell 7" : "Windows PowerShell 5 (it has no && or ||)",
    argv: (command) => [
      program,
      "-NoProfile",
      "-NonInteractive",
      "-Command",
      `${POWERSHELL_START}; ${command}\n${POWERSHELL_END}`,
    ],
  };
}
