// Setting up. Inference needs the real runtime and a model, and is in test/real.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { slash } from "../../../support/models.ts";
import { tempFolder, tempProject, writeFiles } from "../../../support/project.ts";
import { serviceDouble } from "../../../support/service.ts";
import { hasTerminal, openTerminal } from "../../../support/terminal.ts";
import { sleepyDouble } from "../provider-sleepyai/double.ts";

const MODEL = Buffer.from(`GGUF${"weights ".repeat(50_000)}`);

/** An npm registry whose every package is a module that throws, and a model hub whose first download breaks off. */
async function hub() {
  const folder = tempFolder();
  writeFiles(folder, {
    "package/package.json": { scripts: { postinstall: "exit 1" }, type: "module" },
    "package/dist/index.js": "export const getLlama = () => { throw new Error('not enough memory'); };",
  });
  const tarball = execFileSync("tar", ["-cz", "package"], { cwd: folder });
  const service = await serviceDouble(({ path, headers, res, json }) => {
    if (path === "/page.gguf") return res.end("<html>");
    if (path === "/gone.gguf") return json(404, {});
    if (path === "/package.tgz") return res.end(tarball);
    if (path !== "/tiny.gguf") {
      const [name, version] = [decodeURIComponent(path.slice(1)), "3.22.3"];
      return json(200, {
        name,
        versions: {
          [version]: { name, version, hasInstallScript: true, dist: { tarball: `${service.url}/package.tgz` } },
        },
      });
    }
    const start = Number(/\d+/.exec(headers.range ?? "")?.[0] ?? 0);
    res.writeHead(start ? 206 : 200, { etag: '"one"', "content-length": MODEL.length - start });
    if (service.to(path).length > 1) return res.end(MODEL.subarray(start));
    res.write(MODEL.subarray(0, 100_000));
    service.breakOff = () => res.destroy();
  });
  const settings = { localModelUrl: `${service.url}/tiny.gguf`, localRuntimeRegistry: service.url };
  return { service, project: tempProject({}, { home: { "settings.json": settings } }) };
}

const filesIn = (folder) =>
  fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));

test("nothing is fetched without approval, and an interrupted download resumes", async () => {
  const { service, project } = await hub();
  const declined = await project.run(["login", "local"]);
  expect(declined).toMatchObject({ status: 1, stderr: expect.stringMatching(/node-llama-cpp[^]*tiny\.gguf[^]*-y/) });
  expect(service.requests).toEqual([]);

  const first = project.start(["login", "local", "-y"]);
  const partSize = () => fs.statSync(filesIn(project.home).find((path) => path.endsWith(".gguf.part"))).size;
  await expect.poll(partSize, { timeout: 30_000 }).toBe(100_000);
  service.breakOff();
  expect(await first.done).toMatchObject({ status: 1, stderr: expect.stringContaining("resume the download") });

  const fractions = [];
  const { workspace } = await project.open();
  const dialogs = { confirm: async () => true, progress: (_, fraction) => fractions.push(fraction) };
  expect((await slash(workspace, "/login local", { dialogs })).text).toContain("local/tiny");
  expect(service.to("/tiny.gguf")[1].headers.range).toBe("bytes=99999-");
  expect(fractions[0]).toBeGreaterThanOrEqual(0.24);
  expect(fs.readFileSync(workspace.settings.get("localModels").tiny).equals(MODEL)).toBe(true);
  expect(await project.run(["Hello"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/not enough memory[^]*localContextWindow/),
  });

  project.write({ "my model.GGUF": MODEL });
  const before = service.requests.length;
  expect((await project.run(["login", "local", "--file", "my model.GGUF"])).stdout).toContain("local/my-model");
  expect(service.requests).toHaveLength(before);
  expect((await project.run(["-m", "local/other", "Hello"])).stderr).toContain("tiny or my-model");
});

test("what is not a model is refused, and leaves nothing behind", async () => {
  const { service, project } = await hub();
  project.write({ "notes.gguf": "text" });
  for (const [option, value, message] of [
    ["--url", `${service.url}/page.gguf`, "not a GGUF model"],
    ["--url", `${service.url}/gone.gguf`, "HTTP 404"],
    ["--url", "model.gguf", "use --file"],
    ["--file", "notes.gguf", "not a GGUF file"],
  ])
    expect((await project.run(["login", "local", "-y", option, value])).stderr).toContain(message);
  expect(filesIn(project.home).filter((path) => path.includes(".gguf"))).toEqual([]);
});

test("with no model, a script is told of sign-in and of the local model", async () => {
  expect(await tempProject().run(["Hello"])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/SleepyAI[^]*sleepycode login local/),
  });
});

test.runIf(hasTerminal)(
  "the first run offers SleepyAI first and a local model last, and then starts the task",
  async () => {
    const { env } = await sleepyDouble();
    const browser = tempFolder();
    for (const name of ["xdg-open", "open"]) fs.writeFileSync(join(browser, name), "#!/bin/sh\n", { mode: 0o755 });
    const remote = { ...env, PATH: `${browser}:${process.env.PATH}`, SSH_CONNECTION: "127.0.0.1 1 127.0.0.1 22" };
    const terminal = openTerminal(tempProject(), ["Say hello"], { env: remote });
    await terminal.sees(/SleepyAI[^]*Anthropic[^]*OpenAI-compatible[^]*A model on this machine/);
    terminal.press("Enter");
    await terminal.sees(/Signed in to SleepyAI[^]*Done\./);
    await terminal.exits(0);
  },
);
