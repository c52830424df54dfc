import fs from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { tempFolder, writeFiles } from "./project.ts";
import { until } from "./vscode.ts";

/** Stand-ins for the desktop's notifier and the service manager, which only note what they were told. */
export function desktopDouble(onEnd = afterAll) {
  const bin = tempFolder(onEnd);
  for (const name of ["notify-send", "systemctl"]) {
    writeFiles(bin, { [name]: `#!/bin/sh\necho "${name} $*" >> '${bin}/said'\n` });
    fs.chmodSync(join(bin, name), 0o755);
  }
  const saidSoFar = () => fs.readFileSync(join(bin, "said"), "utf8");
  return {
    /** For the editor's `home`. VS Code takes its PATH from a login shell. */
    home: { "../.profile": `export PATH="${bin}:${process.env.PATH}"\n` },
    said: (text) => until(`"${text}" to be said`, () => saidSoFar().includes(text)),
    saidSoFar,
  };
}
