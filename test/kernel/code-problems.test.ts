import { join } from "node:path";
import { expect, test } from "vitest";
import { tempProject } from "../support/project.ts";

const RUNS = 'fs.writeFileSync("ran", "");';
function plugin(id, main, files) {
  const manifest = { id, apiVersion: 1, main, contributes: { commands: [{ name: id, description: id }] } };
  const all = Object.entries({ "plugin.yaml": manifest, ...files });
  return Object.fromEntries(all.map(([name, content]) => [`plugins/${id}/${name}`, content]));
}

test("a syntax error is found without running the plugin, and every command names its file and line", async () => {
  const home = {
    ...plugin("esm", "index.mjs", {
      "index.mjs": `import fs from "node:fs";\nimport "./lib/a.mjs";\n${RUNS}`,
      "lib/a.mjs": 'export * from "./b.mjs";',
      "lib/b.mjs": "export const a = 1;\n\nconst b = ;",
    }),
    ...plugin("common", "index.cjs", {
      "index.cjs": `const fs = require("fs");\n${RUNS}\nrequire("./helper");`,
      "helper.js": "\nfunction (",
    }),
    ...plugin("either", "index.js", { "index.js": "export function activate() {\n  let a b;\n}" }),
    ...plugin("missing", "index.mjs", { "index.mjs": '\nimport "./helpr.mjs";' }),
    ...plugin("throws", "index.mjs", {
      "index.mjs": '// await import("./old.mjs");\nexport { activate } from "./my start.mjs";',
      "my start.mjs": "export function activate() {\n  null.start();\n}",
      "old.mjs": "not code",
    }),
  };
  const project = tempProject({}, { home });
  const json = async (...words) => JSON.parse((await project.run([...words, "--json"])).stdout);
  const placesOf = ({ problems }) => problems.map(({ path, line }) => `${path}:${line}`);
  const at = (place) => join(project.home, "plugins", place);
  const places = ["common/helper.js:2", "either/index.js:2", "esm/lib/b.mjs:3", "missing/index.mjs:2"].map(at);

  const [list, doctor] = await Promise.all([json("plugins", "list"), json("doctor")]);
  expect([placesOf(list), placesOf(doctor), project.has("ran")]).toEqual([places, places, false]);
  expect(list.items.slice(-5).map(({ state }) => state)).toEqual(["broken", "broken", "broken", "broken", "ready"]);
  expect(doctor.items.find(({ name }) => name === "Plugins").detail).toContain("4 broken");
  expect(placesOf(await json("plugins", "validate"))).toEqual([...places, at("throws/my start.mjs:2")]);
  expect((await project.run(["esm"])).stderr).toContain(`${at("esm/lib/b.mjs:3")}: The code has a syntax error`);
  const install = await tempProject().run(["plugins", "install", at("esm"), "-y"]);
  expect(install.stderr).toContain(at("esm/lib/b.mjs:3"));
});
