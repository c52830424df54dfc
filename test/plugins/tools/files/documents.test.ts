import fc from "fast-check";
import { expect, test } from "vitest";
import { Notebook } from "../../../../plugins/tools/files/notebook/notebook.ts";
import { scriptedModel } from "../../../support/model-server.ts";
import { tempProject } from "../../../support/project.ts";
import { runs } from "../../../support/properties.ts";
import { toolCaller } from "../../../support/tools.ts";

/** A PDF with one page for each list of lines. */
function pdf(pages, trailer = "") {
  const font = "/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, at) => `${3 + 2 * at} 0 R`).join(" ")}]>>`,
    ...pages.flatMap((lines, at) => {
      const stream = `BT /F1 12 Tf 20 180 Td ${lines.map((line) => `(${line}) Tj 0 -20 Td`).join(" ")} ET`;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents ${4 + 2 * at} 0 R${font}>>`,
        `<</Length ${stream.length}>>stream\n${stream}\nendstream`,
      ];
    }),
  ];
  return `%PDF-1.4\n${objects.map((each, at) => `${at + 1} 0 obj${each}\nendobj\n`).join("")}trailer<</Root 1 0 R${trailer}>>`;
}

const code = (id, source, outputs = []) => ({
  cell_type: "code",
  execution_count: outputs.length || null,
  id,
  metadata: { tags: ["t"] },
  outputs,
  source,
});
const notebook = (cells, indent = 1) =>
  `${JSON.stringify({ cells, metadata: { scale: "FLOAT" }, nbformat: 4, nbformat_minor: 5 }, null, indent).replace('"FLOAT"', "1.0")}\n`;
const TITLE = { cell_type: "markdown", id: "a", metadata: {}, source: ["# Title"] };
const PRINT = code("b", ["x = 1\n", "print('hello')"], [{ output_type: "stream", name: "stdout", text: ["hello\n"] }]);
const PLOT = code(
  "c",
  ["plot()"],
  [
    { output_type: "display_data", data: { "image/png": "iVBORw0K".repeat(999), "text/plain": ["<Figure>"] } },
    { output_type: "stream", name: "stdout", text: Array.from({ length: 500 }, (_, at) => `step ${at}\n`) },
  ],
);

test("a PDF is read by page, and one that is scanned, encrypted or damaged says so", async () => {
  const lock = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<${"11".repeat(32)}>/U<${"22".repeat(32)}>>>`;
  const files = {
    "a.pdf": pdf([["One", "Two"], [], ["Three"]]),
    "scan.pdf": pdf([[]]),
    "locked.pdf": pdf([["x"]], lock),
    "bad.pdf": "%PDF-1.4\n",
  };
  const use = await toolCaller(tempProject(files));
  const read = async (path, more?) => (await use("read_file", { path, ...more })).text;
  expect(await read("a.pdf", { limit: 3 })).toMatch(/^1\t--- page 1 of 3 ---\n2\tOne\n3\tTwo\n.*offset=4/);
  expect(await read("a.pdf", { offset: 4 })).toMatch(/No text.*page 3 of 3 ---\n7\tThree/s);
  expect(await read("scan.pdf")).toMatch(/probably scanned/);
  expect(await read("locked.pdf")).toMatch(/needs a password/);
  expect(await read("bad.pdf")).toMatch(/could not be read as a PDF/);
});

test("a mention attaches the text of a PDF and the cells of a notebook", async () => {
  const model = await scriptedModel();
  await tempProject({ "a.pdf": pdf([["Quarterly"]]), "n.ipynb": notebook([PRINT]) }).run(["See @a.pdf and @n.ipynb"], {
    model,
  });
  expect(JSON.stringify(model.requests[0].messages)).toMatch(/page 1 of 1 ---\\nQuarterly.*--- cell b \(code\) ---/);
});

test("the diff of a change to cells shows their text and the outputs that go, and other changes show as JSON", async () => {
  const use = await toolCaller(tempProject({ "n.ipynb": notebook([TITLE, PRINT]) }));
  const diffOf = async (tool, input) => {
    await use(tool, { path: "n.ipynb", ...input });
    return use.events("tool-start").at(-1).effects[0].diff;
  };
  expect(await diffOf("edit_file", { old_string: "x = 1", new_string: "x = 2" })).toMatch(
    /^-x = 1\n\+x = 2\n[^]*^-.*hello$/m,
  );
  expect(await diffOf("edit_file", { old_string: '"scale"', new_string: '"size"' })).toMatch(/^\+ *"size": 1.0/m);
  const content = "--- cell a (markdown) ---\n# Other\n";
  expect(await diffOf("write_file", { content })).toMatch(/^\+# Other$/m);
});

test("a notebook is read as cells with short outputs, and its cells are changed, added and deleted", async () => {
  const project = tempProject({ "n.ipynb": notebook([TITLE, PRINT, PLOT]) });
  const use = await toolCaller(project);
  const { text } = await use("read_file", { path: "n.ipynb" });
  expect(text).toMatch(/cell b \(code\).*\| hello.*Not shown: image\/png.*more lines.*step 499/s);
  expect(text.length).toBeLessThan(1000);
  const change = async (old_string, new_string) =>
    (await use("edit_file", { path: "n.ipynb", old_string, new_string })).text;

  expect(await change("hello", "bye")).toMatch(/changed cell b/);
  const changed = code("b", ["x = 1\n", "print('bye')"]);
  expect(project.read("n.ipynb")).toBe(notebook([TITLE, changed, PLOT]));
  expect(await change("step 499", "x")).toMatch(/Outputs change only/);
  expect(await change("# Title", "# Title\n--- cell (python) ---\nx")).toMatch(/To add a cell/);
  const [, id] = /added cell (\w+)/.exec(await change("--- cell c", "\n--- cell (code) ---\ny = 2\n--- cell c"));
  expect(await change("--- cell a (markdown) ---\n# Title\n", "")).toMatch(/deleted cell a/);
  expect(project.read("n.ipynb")).toBe(notebook([changed, { ...code(id, ["y = 2"]), metadata: {} }, PLOT]));
  await change('"scale": 1.0', '"scale": 2.0');
  await use("apply_patch", { input: "*** Begin Patch\n*** Update File: n.ipynb\n-plot()\n+show()\n*** End Patch" });
  expect(JSON.parse(project.read("n.ipynb"))).toMatchObject({
    metadata: { scale: 2 },
    cells: [{}, {}, code("c", ["show()"])],
  });
  await use("write_file", { path: "new.ipynb", content: "--- cell (markdown) ---\nHi\n" });
  expect(JSON.parse(project.read("new.ipynb")).cells).toMatchObject([{ cell_type: "markdown", source: ["Hi"] }]);
});

test("any cell's text comes back from the view, and a change to one cell leaves the rest of the file alone", () => {
  const line = fc.constantFrom(
    "a\n",
    "\n",
    "--- cell b (code) ---\n",
    "\\--- output ---\n",
    "--- output ---\n",
    "| é\n",
    "--- cell x\n",
  );
  const sources = fc.array(fc.array(line, { maxLength: 4 }), { minLength: 1, maxLength: 4 });
  const property = fc.property(sources, fc.constantFrom(0, 1, 2, "\t"), fc.boolean(), (all, indent, isWindows) => {
    const file = (word) => {
      const json = notebook(
        all.map((source, at) => code(`c${at}`, at ? source : [word, ...source])),
        indent,
      );
      return isWindows ? `\ufeff${json.replaceAll("\n", "\r\n")}` : json;
    };
    const parsed = Notebook.parse(Buffer.from(file("OLD\n")), "n");
    expect(parsed.withCells(parsed.text().replace("OLD", "NEW")).after.toString()).toBe(file("NEW\n"));
  });
  fc.assert(property, runs(6, 200));
});

test("text does not damage a PDF or a notebook, and a line number of a notebook's JSON is explained", async () => {
  const files = { "a.pdf": pdf([["One"]]), "n.ipynb": notebook([TITLE, PRINT]) };
  const project = tempProject(files);
  const use = await toolCaller(project);
  expect((await use("write_file", { path: "a.pdf", content: "Two\n" })).text).toMatch(/it is a PDF/);
  expect((await use("edit_file", { path: "a.pdf", old_string: "One", new_string: "Three" })).text).toMatch(
    /it is a PDF/,
  );
  expect((await use("write_file", { path: "n.ipynb", content: '{"cells": [' })).text).toMatch(/not valid JSON/);
  expect(Object.keys(files).map((name) => project.read(name))).toEqual(Object.values(files));
  expect((await use("read_file", { path: "n.ipynb", offset: 25 })).text).toMatch(/search_text are those of its JSON/);
});
