// A small real project in each language, whose `add` subtracts.
import { homedir } from "node:os";
import { join } from "node:path";

/** The toolchains keep themselves in the real home, and must download nothing. */
export const TOOLCHAINS = {
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), ".pyenv"),
  GOCACHE: join(import.meta.dirname, "../../.cache/go"),
  GOTOOLCHAIN: "local",
  GOPROXY: "off",
  CARGO_NET_OFFLINE: "true",
  PYTHONDONTWRITEBYTECODE: "1",
  npm_config_update_notifier: "false",
};
const many = (make) => Array.from({ length: 300 }, (_, index) => make(index)).join("\n");

export const PROJECTS = {
  node: {
    programs: [],
    source: "add.js",
    files: {
      "package.json": { type: "module", scripts: { test: "node --test" } },
      "add.js": "export const add = (a, b) => a - b;\n",
      "add.test.js": `import { equal } from "node:assert";\nimport { test } from "node:test";\nimport { add } from "./add.js";
test("test_adds", () => equal(add(2, 3), 5, "wrong sum"));\n${many((n) => `test("fine${n}", () => {});`)}`,
    },
  },
  python: {
    programs: ["python3"],
    source: "add.py",
    files: {
      "pyproject.toml": '[project]\nname = "add"\n',
      "add.py": "def add(a, b):\n    return a - b\n",
      "tests/test_add.py": `import unittest\nfrom add import add\nclass T(unittest.TestCase):
    def test_adds(self): self.assertEqual(add(2, 3), 5, "wrong sum")\n${many((n) => `    def test_fine${n}(self): pass`)}`,
    },
  },
  rust: {
    programs: ["cargo"],
    source: "src/lib.rs",
    files: {
      ".gitignore": "target\n",
      "Cargo.toml": '[package]\nname = "add"\nversion = "0.1.0"\nedition = "2021"\n',
      "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a - b }
#[test] fn test_adds() { assert_eq!(add(2, 3), 5, "wrong sum"); }\n${many((n) => `#[test] fn fine${n}() {}`)}`,
    },
  },
  go: {
    programs: ["go"],
    source: "add.go",
    files: {
      "go.mod": "module add\n\ngo 1.19\n",
      "add.go": "package add\n\nfunc Add(a, b int) int { return a - b }\n",
      "add_test.go": `package add\nimport "testing"
func Test_adds(t *testing.T) { if Add(2, 3) != 5 { t.Fatal("wrong sum") } }\n${many((n) => `func Test_fine${n}(t *testing.T) {}`)}`,
    },
  },
};
