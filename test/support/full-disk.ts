// `ulimit -f` stands in for a full disk: a write is cut short and the next one fails, and it needs no privilege.
import { execFile } from "node:child_process";
import { CLI } from "./project.ts";

export function runWithin(kibibytes, project, args, model?) {
  const argv = ["-c", `ulimit -f ${kibibytes}; exec "$@"`, "bash", process.execPath, CLI, ...args];
  return new Promise((resolve) =>
    execFile("bash", argv, { cwd: project.root, env: project.env({ model }) }, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    ),
  );
}
