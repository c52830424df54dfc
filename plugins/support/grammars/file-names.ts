import { extname } from "node:path";

const ENDINGS: Record<string, string> = {
  bash: "sh bash",
  "c-sharp": "cs",
  cpp: "c h cc cpp cxx hh hpp hxx",
  go: "go",
  java: "java",
  javascript: "js jsx mjs cjs",
  php: "php",
  powershell: "ps1 psm1",
  python: "py pyi",
  ruby: "rb rake",
  rust: "rs",
  tsx: "tsx",
  typescript: "ts mts cts",
};

const BY_ENDING = new Map(
  Object.entries(ENDINGS).flatMap(([language, endings]) => endings.split(" ").map((each) => [`.${each}`, language])),
);

export function languageOf(fileName: string): string | undefined {
  return BY_ENDING.get(extname(fileName).toLowerCase());
}
