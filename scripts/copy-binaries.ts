// The parts of libraries that cannot be bundled. The packages hold many times more than is needed.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./built-ins.ts";

const GRAMMARS = ["bash", "powershell"];
const SANDBOX_PROCESSORS = ["x64", "arm64"];

function copy(from: string, to: string): void {
  cpSync(join(ROOT, "node_modules", from), join(ROOT, "generated/assets", to));
}

export function copyBinaries(): void {
  for (const name of ["tree-sitter", ...GRAMMARS.map((language) => `tree-sitter-${language}`)])
    copy(`@vscode/tree-sitter-wasm/wasm/${name}.wasm`, `grammars/${name}.wasm`);
  for (const processor of SANDBOX_PROCESSORS)
    copy(`@anthropic-ai/sandbox-runtime/vendor/seccomp/${processor}/apply-seccomp`, `seccomp/${processor}`);
}
