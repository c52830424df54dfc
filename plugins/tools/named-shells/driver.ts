// The loop inside a named shell. It runs only lines that start with the mark, so that text typed to a program which
// never read it is not run as a command. After each, it prints the mark, the exit code and the folder.
import type { Shell } from "#kernel/contracts/shell";

interface Driver {
  script(mark: string): string;
  encode(command: string): string;
}

export const DRIVERS: Record<Shell["kind"], Driver> = {
  bash: {
    // The mark has a stream of its own and comes in the loop's condition, so that `exec >log` and `continue` keep it.
    // `set -x` traces none of that. Git Bash's own form of a path is not Windows's.
    script: (mark) =>
      `exec 2>&1 199>&1; __ran=; while { __code=$?; [ -z "$__ran" ] || ` +
      `printf '%s %s %s\\n' ${mark} "$__code" "$(pwd ${process.platform === "win32" ? "-W" : "-P"})" >&199; ` +
      `until IFS= read -r __line || exit; [[ $__line == ${mark}* ]]; do :; done; ` +
      `__ran=1 __line=$(printf %b "\${__line#${mark}}"); } 2>/dev/null; do eval "$__line"; done`,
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
