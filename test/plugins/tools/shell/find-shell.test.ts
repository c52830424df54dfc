import { expect, test } from "vitest";
import { findShell } from "../../../../plugins/tools/shell/find-shell.ts";

const r = String.raw;
const WINDOWS = {
  Path: r`.;C:\Windows\System32;D:\Git\cmd;C:\pwsh`,
  SystemRoot: r`C:\Windows`,
  ProgramFiles: r`C:\Programs`,
};

test.for([
  ["win32", [r`D:\Git\cmd\git.exe`, r`D:\Git\bin\bash.exe`, r`C:\pwsh\pwsh.exe`], "bash", r`D:\Git\bin\bash.exe`],
  ["win32", [r`C:\Programs\Git\bin\bash.exe`], "bash", r`C:\Programs\Git\bin\bash.exe`],
  // That bash.exe is WSL's.
  ["win32", [r`C:\Windows\System32\bash.exe`, r`C:\pwsh\pwsh.exe`], "powershell", r`C:\pwsh\pwsh.exe`],
  ["win32", ["pwsh.exe"], "powershell", r`C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe`],
  ["linux", ["bash", "/opt/bin/bash", "/bin/bash"], "bash", "/opt/bin/bash"],
  ["linux", [], "bash", "/bin/sh"],
])("on %s with %j, the shell is %s at %s", ([platform, files, kind, program]) => {
  const shell = findShell(platform === "win32" ? WINDOWS : { PATH: ".:/opt/bin" }, platform, (path) =>
    files.includes(path),
  );
  expect([shell.kind, shell.argv("x")[0]]).toEqual([kind, program]);
});
