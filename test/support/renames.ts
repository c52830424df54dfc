// A TypeScript project and the renames that must work in it, in the terminal and in VS Code.
import { expect } from "vitest";

export const RENAME_FILES = {
  "sums/math.ts":
    "export function add(a: number, b: number) {\n  return a + b;\n}\nconst half = 0.5;\nexport { half };\nexport default function neg() {}\n",
  "sums/inner.ts": 'export { add } from "./math";\nexport { add as join } from "./math";\n',
  "sums/index.ts": 'import { add } from "./inner";\nexport { add };\nexport { join } from "./inner";\n',
  "sums/main.ts":
    'import { add, join } from "./index";\nimport { half } from "./math";\nexport const api = { add };\nadd(half, join(1, 2));\napi.add(1, 2);\n',
  "sums/alias.ts": 'import minus, { add as sum } from "./math";\nsum(1, 2);\nminus();\n',
  "sums/spaced.ts": 'import * as all from "./index";\nall.add(1, 2);\n',
  "sums/user.ts": 'import { chunk, type Box } from "dep";\nchunk();\nexport const size = (box: Box) => box.width;\n',
  "node_modules/dep/index.d.ts":
    "export declare function chunk(): void;\nexport interface Box {\n  width: number;\n}\n",
};

/** `rename` calls ide_rename and returns its text. */
export async function expectRenames(project, rename) {
  const wanted = { ...RENAME_FILES };
  async function expectAfter(file, symbol, new_name, change, line?) {
    const text = await rename({ path: `sums/${file}`, symbol, new_name, line });
    for (const path of Object.keys(wanted)) wanted[path] = change(wanted[path]);
    expect(Object.fromEntries(Object.keys(wanted).map((path) => [path, project.read(path)])), text).toEqual(wanted);
    return text;
  }
  const everywhere = (from, to) => (text) => text.replaceAll(from, to);
  // The object's property keeps its name.
  const butTheProperty = (text) =>
    text.replaceAll(/(?<!api\.)add/g, "plus").replace("api = { plus }", "api = { add: plus }");
  await expectAfter("main.ts", "add", "plus", butTheProperty, 4);
  await expectAfter("main.ts", "half", "part", everywhere("half", "part"));
  await expectAfter("main.ts", "join", "link", everywhere("join", "link"));
  await expectAfter("alias.ts", "sum", "both", everywhere("sum", "both"));
  await expectAfter("alias.ts", "minus", "less", everywhere("minus", "less"));
  for (const symbol of ["chunk", "width"])
    expect(await expectAfter("user.ts", symbol, "mine", (text) => text)).toMatch(/must not change/);
}
