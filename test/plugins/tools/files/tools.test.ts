import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder, tempProject } from "../../../support/project.ts";
import { toolCaller } from "../../../support/tools.ts";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");

test("read_file numbers lines, takes ranges and says how to get the rest", async () => {
  const use = await toolCaller(tempProject({ "a.txt": "\ufeffone\r\ntwo\r\nthree\r\n", "long.txt": numbered(5000) }));
  expect((await use("read_file", { path: "a.txt" })).text).toBe("1\tone\n2\ttwo\n3\tthree");
  expect((await use("read_file", { path: "a.txt", offset: 2, limit: 1 })).text).toMatch(/^2\ttwo\n.*offset=3/);
  const page = (await use("read_file", { path: "long.txt" })).text;
  expect(page.length).toBeLessThanOrEqual(15_000);
  expect(page).toMatch(/of 5000\. Continue with offset=\d+/);
  expect((await use("read_file", { path: "a.tx" })).text).toMatch(/does not exist.*a\.txt/);
});

test("read_file shows an image to the model, and refuses binary and oversize files", async () => {
  const project = tempProject({ "dot.png": PNG, "a.bin": Buffer.from([1, 0, 2]), "big.txt": "x".repeat(2000) });
  const use = await toolCaller(project, { overrides: { maxReadBytes: 1000 } });
  await use("read_file", { path: "dot.png" });
  expect(JSON.stringify(use.model.requests.at(-1))).toContain(`data:image/png;base64,${PNG.toString("base64")}`);
  expect((await use("read_file", { path: "a.bin" })).text).toMatch(/binary/);
  expect((await use("read_file", { path: "big.txt" })).text).toMatch(/2000 bytes.*maxReadBytes/);
});

test("write_file makes folders, keeps a file's style, and refuses to overwrite what the model has not seen", async () => {
  const project = tempProject({ "win.txt": "\ufeffa\r\n", "a.txt": "old\n" });
  const use = await toolCaller(project);
  await use("write_file", { path: "new/deep/b.txt", content: "b\n" });
  await use("write_file", { path: "win.txt", content: "x\ny\n" });
  expect([project.read("new/deep/b.txt"), project.read("win.txt")]).toEqual(["b\n", "\ufeffx\r\ny\r\n"]);
  await use("read_file", { path: "a.txt" });
  project.write({ "a.txt": "the user's\n" });
  expect((await use("write_file", { path: "a.txt", content: "new\n" })).text).toMatch(/changed since you read it/);
  expect(project.read("a.txt")).toBe("the user's\n");
  await use("read_file", { path: "a.txt" });
  expect((await use("write_file", { path: "a.txt", content: "new\n" })).status).toBe("done");
});

test("a write that replaces the rest of the file with a placeholder comment is refused", async () => {
  const project = tempProject({ "a.py": numbered(200) });
  const content = `${numbered(4)}# ... rest of the file unchanged\n`;
  expect((await (await toolCaller(project))("write_file", { path: "a.py", content })).text).toMatch(/placeholder/);
  expect(project.read("a.py")).toBe(numbered(200));
});

test("delete_file and list_directory", async () => {
  const project = tempProject({ "src/a.js": "a", "z.txt": "z", ".env": "KEY=1" });
  const use = await toolCaller(project);
  expect((await use("list_directory", { path: "." })).text).toBe(
    "src/\nz.txt\n[Entries hidden by secret or ignore rules: 1.]",
  );
  project.write({ "src/deep/b.js": "", "src/.env": "", "node_modules/x/y.js": "" });
  expect((await use("list_directory", { depth: 2 })).text).toBe(
    "node_modules/\nsrc/\n  deep/\n  a.js\nz.txt\n[Entries hidden by secret or ignore rules: 2.]",
  );
  expect((await use("delete_file", { path: "src" })).text).toMatch(/is a folder/);
  await use("delete_file", { path: "z.txt" });
  expect([project.has("z.txt"), project.has("src/a.js")]).toEqual([false, true]);
});

test("no file tool reaches a credential file or leaves the workspace, by any spelling or link", async () => {
  const outside = tempFolder();
  fs.writeFileSync(join(outside, "note.txt"), "SECRET");
  const project = tempProject({
    ".env": "SECRET",
    "app/.ENV.local": "SECRET",
    "hidden.txt": "SECRET",
    ".sleepycodeignore": "\ufeffhidden.txt\r\n",
    ".env.example": "KEY=",
  });
  fs.symlinkSync(outside, project.path("out"), "junction");
  fs.symlinkSync(project.path(".env"), project.path("plain.txt"));
  const use = await toolCaller(project);
  const closed = [
    ".env",
    "app/../.env",
    "app/.ENV.local",
    "plain.txt",
    "hidden.txt",
    "out/note.txt",
    join(outside, "note.txt"),
    "../x.txt",
    "out/new.txt",
  ];
  for (const path of closed)
    for (const [tool, rest] of [
      ["read_file"],
      ["write_file", { content: "x" }],
      ["edit_file", { old_string: "SECRET", new_string: "x" }],
    ])
      expect((await use(tool, { path, ...rest })).text, path).toMatch(/denied/);
  expect((await use("delete_file", { path: "out/note.txt" })).text).toMatch(/denied/);
  expect([project.read(".env"), fs.readdirSync(outside)]).toEqual(["SECRET", ["note.txt"]]);
  expect((await use("read_file", { path: ".env.example" })).text).toBe("1\tKEY=");
});
