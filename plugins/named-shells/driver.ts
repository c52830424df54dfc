// The loop inside a named shell. It runs only lines that start with the mark, so that text typed to a program which
// never read it is not run as a command. After each, it prints the mark, the exit code and the folder.
import type { Shell } from "#kernel/contracts/shell";

interface Driver {
  script(mark: string): string;
  encode(command: string): string;
}

export const DRIVERS: Record<Shell["kind"], Driver> = {
  bash: {
    // Git Bash's own form of a path is not Windows's.
    script: (mark) =>
      `exec 2>&1; while IFS= read -r __line; do case $__line in ${mark}*) eval "$(printf %b "\${__line#${mark}}")"; ` +
      `printf '%s %s %s\\n' ${mark} "$?" "$(pwd ${process.platform === "win32" ? "-W" : "-P"})";; esac; done`,
    encode: (command) => command.replaceAll("\\", "\\\\").replaceAll("\n", "\\n"),
  },
  powershell: {
    script: (mark) =>
      `while ($null -ne ($__line = [Console]::In.ReadLine())) { if ($__line.StartsWith('${mark}')) { $global:LASTEXITCODE = 0; ` +
      `try { Invoke-Expression ([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($__line.Substring(${mark.length})))) | Out-Host } ` +
      `catch { $_ | Out-Host; $global:LASTEXITCODE = 1 }; [Console]::Out.WriteLine('${mark} ' + $LASTEXITCODE + ' ' + $PWD) } }`,
    encode: (command) => Buffer.from(command).toString("base64"),
  },
};
