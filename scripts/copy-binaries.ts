// The parts of libraries that cannot be bundled. The packages hold many times more than is needed.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { transform } from "esbuild";
import { ROOT } from "./built-ins.ts";

const GRAMMARS = ["bash", "powershell"];
/** These shrink to a tenth. The shells' grammars stay as they are, because a command waits for them. */
const PACKED_GRAMMARS = [
  "c-sharp",
  "cpp",
  "go",
  "java",
  "javascript",
  "php",
  "python",
  "ruby",
  "rust",
  "tsx",
  "typescript",
];

/** The highest quality would add many seconds to each build. */
const BROTLI = { params: { [constants.BROTLI_PARAM_QUALITY]: 7 } };

function copy(from: string, to: string): void {
  cpSync(join(ROOT, "node_modules", from), join(ROOT, "generated/assets", to));
}

/** It reads its own files at run time. Its trace viewer, recorder and command line are left out. */
const PLAYWRIGHT =
  /^(index\.js|package\.json|browsers\.json|LICENSE|NOTICE|ThirdPartyNotices\.txt|lib[\\/](bootstrap|coreBundle|utilsBundle)\.js.*)$/;

/** They are published without being minified. Top-level names stay, because Playwright names its errors after their classes. */
async function minifyBundle(name: string): Promise<void> {
  const path = join(ROOT, "generated/assets/vendor/playwright-core/lib", name);
  writeFileSync(path, (await transform(readFileSync(path), { minify: true, lineLimit: 400 })).code);
}

export async function copyBinaries(): Promise<void> {
  for (const name of readdirSync(join(ROOT, "node_modules/playwright-core"), { recursive: true, encoding: "utf8" }))
    if (PLAYWRIGHT.test(name)) copy(`playwright-core/${name}`, `vendor/playwright-core/${name}`);
  await Promise.all(["coreBundle.js", "utilsBundle.js"].map(minifyBundle));
  for (const name of ["tree-sitter", ...GRAMMARS.map((language) => `tree-sitter-${language}`)])
    copy(`@vscode/tree-sitter-wasm/wasm/${name}.wasm`, `grammars/${name}.wasm`);
  for (const name of PACKED_GRAMMARS.map((language) => `tree-sitter-${language}.wasm`)) {
    const bytes = readFileSync(join(ROOT, "node_modules/@vscode/tree-sitter-wasm/wasm", name));
    writeFileSync(join(ROOT, "generated/assets/grammars", `${name}.br`), brotliCompressSync(bytes, BROTLI));
  }
}
