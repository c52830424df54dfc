// The same small project for each real server: `price` defines `total`, and `cart` uses it and has an old error.
import fs from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { TOOLCHAINS } from "../../../support/languages.ts";
import { pathOf } from "../../../support/program-paths.ts";
import { needs } from "../../../support/programs.ts";
import { REPO, tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const TYPESCRIPT = {
  price: "src/price.ts",
  cart: "src/cart.ts",
  other: "src/other.ts",
  move: "git mv src/price.ts src/cost.ts",
  files: {
    "tsconfig.json": { compilerOptions: { strict: true, module: "preserve", types: [], lib: ["es5"] } },
    "src/price.ts":
      "\ufeffexport function total(a: number): number {\r\n  return a;\r\n}\r\nexport const bad: string = 2;\r\n",
    "src/cart.ts": 'import { total } from "./price";\nexport const due = total(1);\nexport const old: string = 1;\n',
    "src/other.ts": "export const one = 1;\n",
  },
};

export const SERVERS = {
  "TypeScript 7": { ...TYPESCRIPT, link: ["tsc", "typescript/bin/tsc"] },
  "typescript-language-server": { ...TYPESCRIPT, programs: ["typescript-language-server"] },
  Pyright: {
    link: ["pyright-langserver", "pyright/langserver.index.js"],
    price: "shop/price.py",
    cart: "shop/cart.py",
    other: "shop/other.py",
    move: "git mv shop/price.py shop/cost.py",
    files: {
      "pyproject.toml": "",
      "shop/__init__.py": "",
      "shop/price.py": "\ufeffdef total(a: int) -> int:\r\n    return a\r\nbad: str = 2\r\n",
      "shop/cart.py": "from shop.price import total\ndue = total(1)\nold: str = 1\n",
      "shop/other.py": "one = 1\n",
    },
  },
  gopls: {
    programs: ["gopls", "go"],
    name: "Total",
    price: "price/price.go",
    cart: "cart/cart.go",
    other: "other/other.go",
    move: "git mv price cost",
    files: {
      "go.mod": "module shop\n\ngo 1.19\n",
      "price/price.go": "package price\r\n\r\nfunc Total(a int) int { return a }\r\n",
      "cart/cart.go": 'package cart\n\nimport "shop/price"\n\nvar Due = price.Total(1)\n\nvar Old string = 1\n',
      "other/other.go": "package other\n\nconst One = 1\n",
    },
  },
};

/** No server is on this PATH, though npm adds this project's own programs to the real one. */
const BARE_PATH = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));

export function projectFor({ files, link, programs = [] }, home = {}) {
  needs(...programs);
  const project = tempProject({ ".gitignore": "node_modules\n", ...files }, { git: true, home });
  if (link) {
    fs.mkdirSync(project.path("node_modules/.bin"), { recursive: true });
    fs.symlinkSync(join(REPO, "node_modules", link[1]), project.path(`node_modules/.bin/${link[0]}`));
  }
  const PATH = [...programs.map((name) => dirname(pathOf(name))), ...BARE_PATH].join(delimiter);
  return { project, env: { ...TOOLCHAINS, PATH, SLEEPYCODE_LANGUAGE_SERVERS: "auto" } };
}

/** Opens the project with only the language servers to check edits. */
export async function opened(server, { home = {}, trusted = true, overrides = {} } = {}) {
  const { project, env } = projectFor(server, home);
  if (trusted) await project.run(["trust"]);
  const noCommands = { autoVerifyTypecheckCommand: "exit 0", autoVerifyLintCommand: "exit 0" };
  const use = await toolCaller(project, { env, overrides: { ...noCommands, ...overrides } });
  const text = async (name, input) => {
    await use(name, input);
    return use.events("tool-result").findLast((event) => event.tool === name).text;
  };
  return { project, use, text };
}
