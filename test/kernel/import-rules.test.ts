import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO, tempFolder, writeFiles } from "../support/project.ts";

function breaksRules(path, source) {
  const folder = tempFolder();
  writeFiles(folder, { ".oxlintrc.json": readFileSync(join(REPO, ".oxlintrc.json")), [path]: source });
  const { stdout } = spawnSync(process.execPath, [join(REPO, "node_modules/oxlint/bin/oxlint"), "-f", "json"], {
    cwd: folder,
    encoding: "utf8",
  });
  return JSON.parse(stdout).diagnostics.some(({ code }) => code.includes("no-restricted-imports"));
}

test.each([
  ["plugins/tools/a/index.ts", "../b/index.ts", true],
  ["plugins/tools/a/index.ts", "../../../kernel/host.ts", true],
  ["plugins/tools/a/deep/x.ts", "../../b/index.ts", true],
  ["plugins/tools/a/index.ts", "vscode", true],
  ["plugins/vscode/ui-vscode/index.ts", "../b/index.ts", true],
  ["kernel/host.ts", "../plugins/tools/a/index.ts", true],
  ["kernel/host.ts", "vscode", true],
  ["plugins/tools/a/index.ts", "#kernel/api", false],
  ["plugins/tools/a/deep/x.ts", "../own.ts", false],
  ["plugins/vscode/ui-vscode/index.ts", "vscode", false],
])("%s importing %s: refused is %s", (path, module, refused) => {
  expect(breaksRules(path, `export { x } from "${module}";\n`)).toBe(refused);
  expect(breaksRules(path, `export const x = await import("${module}");\n`)).toBe(refused);
});
