// Compiles a plugin's main module and the files that it imports, and runs none of them. The kernel starts this with
// --experimental-vm-modules. An error is left uncaught, because only then does Node give its line in an ES module.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import vm from "node:vm";

const RELATIVE = /^\.\.?\//;
const LOADING_CALL = /\b(?:require|import)\s*\(\s*(["'])(\.\.?\/[^"'\n]*)\1\s*\)/g;
const ONLY_IN_MODULES = /import statement|token 'export'|'import\.meta'|await is only valid/;

/** Returns what the file's import statements name. */
type Compile = (source: string, path: string) => readonly string[];

const asModule: Compile = (source, identifier) => new vm.SourceTextModule(source, { identifier }).dependencySpecifiers;
const asCommonJs: Compile = (source, filename) => {
  vm.compileFunction(source, ["exports", "require", "module", "__filename", "__dirname"], { filename });
  return [];
};
/** Recent versions of Node run a file of either kind, if nothing says which it is. */
const asEither: Compile = (source, path) => {
  try {
    return asCommonJs(source, path);
  } catch (error) {
    if (ONLY_IN_MODULES.test(String(error)) || attempt(() => asModule(source, path))) return asModule(source, path);
    throw error;
  }
};

function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function packageType(folder: string): string | undefined {
  const path = join(folder, "package.json");
  if (existsSync(path)) return attempt(() => (JSON.parse(readFileSync(path, "utf8")) as { type?: string }).type);
  return dirname(folder) === folder ? undefined : packageType(dirname(folder));
}

function compilerFor(path: string): Compile {
  const type = path.endsWith(".mjs") ? "module" : path.endsWith(".cjs") ? "commonjs" : packageType(dirname(path));
  return type === "module" ? asModule : type === "commonjs" ? asCommonJs : asEither;
}

/** Checks one file, and returns the files that it loads by a relative path. */
function check(path: string): string[] {
  const [compile, source] = [compilerFor(path), readFileSync(path, "utf8").replace(/^\uFEFF/, "")];
  const imported = compile(source, path)
    .filter((specifier) => RELATIVE.test(specifier))
    .map((specifier) => {
      const file = fileURLToPath(new URL(specifier, pathToFileURL(path)));
      if (existsSync(file)) return file;
      const line = source.slice(0, source.indexOf(specifier)).split("\n").length;
      // In the form in which Node prints a syntax error.
      console.error(`${path}:${line}\n\nError: The imported file ${specifier} does not exist.`);
      return process.exit(1);
    });
  const called = [...source.matchAll(LOADING_CALL)].flatMap(({ 2: specifier = "", index }) => {
    const file = attempt(() => createRequire(path).resolve(specifier));
    // A stray character does no harm in a comment or a string, where this is not a real call.
    return file && !attempt(() => compile(`${source.slice(0, index)}@${source.slice(index)}`, path)) ? file : [];
  });
  return [...imported, ...called].filter((file) => /\.[cm]?js$/.test(file)).map((file) => realpathSync(file));
}

const files = new Set(process.argv.slice(2));
for (const file of files) for (const next of check(file)) files.add(next);
