import { posix } from "node:path";

const CODE: Record<string, string> = {
  C: "c h",
  "C#": "cs",
  "C++": "cc cpp cxx hh hpp hxx",
  Dart: "dart",
  Elixir: "ex exs",
  Go: "go",
  Groovy: "groovy",
  Java: "java",
  JavaScript: "js jsx mjs cjs",
  Kotlin: "kt kts",
  Lua: "lua",
  PHP: "php",
  PowerShell: "ps1 psm1",
  Python: "py pyi",
  Ruby: "rb rake",
  Rust: "rs",
  Scala: "scala",
  Shell: "sh bash",
  Svelte: "svelte",
  Swift: "swift",
  TypeScript: "ts tsx mts cts",
  Vue: "vue",
  Zig: "zig",
};
const BY_ENDING = new Map(
  Object.entries(CODE).flatMap(([language, endings]) => endings.split(" ").map((each) => [`.${each}`, language])),
);
const TEST =
  /(?:^|\/)(?:tests?|__tests__|specs?|e2e|testdata|(?:test)?[fF]ixtures)\/|[._-](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$|[a-z]Tests?\.\w+$/;
const GENERATED = /\.min\.(?:js|css)$|\.(?:map|lock|svg|snap)$|(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum)$/;

/** Undefined for what is not source code. */
export const languageOf = (path: string): string | undefined => BY_ENDING.get(posix.extname(path).toLowerCase());
export const isTest = (path: string): boolean => TEST.test(path);
/** Such a file is found by its name alone. */
export const isGenerated = (path: string): boolean => GENERATED.test(path);
