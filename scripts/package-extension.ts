// Packs dist as a .vsix for this platform, from a copy so that dist stays as the build left it.
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { brotliCompressSync } from "node:zlib";
import { createVSIX } from "@vscode/vsce";
import { readJson, ROOT } from "./built-ins.ts";

const platform = `${process.platform}-${process.arch}`;
const manifest = readJson<{ name: string; version: string }>("dist/package.json");
const product = readJson<Record<"dependencies" | "optionalDependencies", Record<string, string>>>("package.json");
const dependencies = { ...product.dependencies, ...product.optionalDependencies };
const stage = mkdtempSync(join(tmpdir(), "sleepycode-vsix-"));

// vsce's scan for secrets profiles itself with marks that nothing reads, which would take most of the time of packing.
Object.assign(performance, { mark() {} });

/** The terminal would unpack the shells' grammars at each launch, but an editor does it once. */
function packGrammars(folder: string): void {
  for (const name of readdirSync(folder).filter((each) => /^tree-sitter-.+\.wasm$/.test(each))) {
    const path = join(folder, name);
    writeFileSync(`${path}.br`, brotliCompressSync(readFileSync(path)));
    rmSync(path);
  }
}

try {
  cpSync(join(ROOT, "dist"), stage, { recursive: true });
  packGrammars(join(stage, "grammars"));
  const keychain = readdirSync(join(ROOT, "node_modules/@napi-rs")).filter((name) => name.startsWith("keyring-"));
  const packages = [
    ...Object.keys(dependencies),
    `@vscode/ripgrep-${platform}`,
    ...keychain.map((name) => `@napi-rs/${name}`),
  ];
  for (const path of ["LICENSE", ...packages.map((name) => `node_modules/${name}`)])
    cpSync(join(ROOT, path), join(stage, path), { recursive: true, dereference: true });
  writeFileSync(join(stage, "package.json"), JSON.stringify({ ...manifest, dependencies }, null, 2));
  writeFileSync(join(stage, ".vscodeignore"), "library.cjs\ntesting.cjs\ntypes/**\n");
  // An extension's page takes images and links from https only.
  const readme = readFileSync(join(ROOT, "docs/using/vscode.md"), "utf8");
  writeFileSync(
    join(stage, "README.md"),
    readme.replace(/(!)?\[([^\]]*)\]\((?!https:)[^)]*\)/g, (_, image, text: string) => (image ? "" : text)),
  );
  await createVSIX({
    cwd: stage,
    packagePath: process.argv[2] ?? join(ROOT, `${manifest.name}-${manifest.version}.vsix`),
    target: platform.replace(/-arm$/, "-armhf"),
    useYarn: false,
    allowMissingRepository: true,
    rewriteRelativeLinks: false,
  });
} finally {
  rmSync(stage, { recursive: true, force: true });
}
