import { expect, test } from "vitest";
import { tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const SOURCE = "function sum(a) {\r\n  return sum(a) + sum(1);\r\n}\r\nexport { sum };\r\n";
const change = (old_string, new_string, more?) => ({ old_string, new_string, ...more });

test("one call makes several edits, each in the result of the one before", async () => {
  const project = tempProject({ "a.js": SOURCE });
  const use = await toolCaller(project);
  const edits = [
    change("sum(", "total(", { replace_all: true }),
    change("{ sum }", "{ total }", { replace_all: null }),
  ];
  expect((await use("edit_file", { path: "a.js", edits })).text).toBe("Edited a.js in 4 places, from line 1.");
  expect(project.read("a.js")).toBe(SOURCE.replaceAll("sum", "total"));
  const asText = JSON.stringify([change("total(1)", "one", { replace_all: null }), change("one", "two")]);
  await use("edit_file", { path: "a.js", old_string: "", new_string: "", edits: asText });
  expect(project.read("a.js")).toContain("+ two;");
});

test("if any edit fails nothing changes, and every failure is named", async () => {
  const project = tempProject({ "a.js": SOURCE });
  const use = await toolCaller(project);
  const edits = [change("sum(", "x("), change("export", "exports"), change("retrun", "yield")];
  expect((await use("edit_file", { path: "a.js", edits })).text).toMatch(
    /2 of 3 edits failed.*Edit 1: old_string matches 3 places.*Edit 3: old_string was not found/s,
  );
  expect((await use("edit_file", { path: "a.js", old_string: "export" })).text).toMatch(/new_string is missing/);
  expect((await use("edit_file", { path: "a.js", edits: [] })).text).toMatch(/old_string is missing/);
  expect(project.read("a.js")).toBe(SOURCE);
});

test("an edit that changes nothing is skipped, unless all are like that", async () => {
  const use = await toolCaller(tempProject({ "a.js": SOURCE }));
  const text = async (...edits) => (await use("edit_file", { path: "a.js", edits })).text;
  expect(await text(change("a", "a"), change("sum(1)", "1"))).toMatch(/^Edited a.js at line 2\. Skipped edit 1,/);
  expect(await text(change("a", "a"), change("b", "b"))).toMatch(/2 of 2 edits failed/);
});
