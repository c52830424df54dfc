import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runWithin } from "../support/full-disk.ts";
import { call, scriptedModel } from "../support/model-server.ts";
import { tempProject } from "../support/project.ts";

describe.skipIf(process.platform === "win32")("with no room", () => {
  test("settings that only partly fit stay as they were", async () => {
    const settings = `{\n  "maxSteps": 50 // ${"note ".repeat(2000)}\n}\n`;
    const project = tempProject({}, { home: { "settings.json": settings } });
    expect(await runWithin(4, project, ["plugins", "disable", "memory"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("EFBIG"),
    });
    expect(fs.readFileSync(join(project.home, "settings.json"), "utf8")).toBe(settings);
    expect(fs.readdirSync(project.home).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });

  test("doctor says so, and leaves nothing behind", async () => {
    const project = tempProject();
    expect(await runWithin(4, project, ["doctor"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^error +Home .*EFBIG/m),
    });
    expect((await project.run(["doctor"])).stdout).toMatch(/^(ok|warning) +Home/m);
    expect(fs.readdirSync(project.home).filter((name) => name.startsWith("."))).toEqual([]);
  });

  test("an edit that does not fit leaves the file whole, hard-linked or not", async () => {
    const text = `first\n${"0123456\n".repeat(8190)}`;
    const project = tempProject({ "plain.txt": text, "linked.txt": text });
    fs.linkSync(project.path("linked.txt"), project.path("twin.txt"));
    const steps = ["plain.txt", "linked.txt"].flatMap((path) => [
      call("read_file", { path, limit: 1 }),
      call("edit_file", { path, old_string: "first", new_string: "longer ".repeat(20) }),
    ]);
    const model = await scriptedModel(steps);
    await runWithin(64, project, ["-y", "Go"], model);
    expect(model.toolResults().filter((result) => result.includes("EFBIG"))).toHaveLength(2);
    expect(fs.readdirSync(project.root).map((name) => project.read(name) === text)).toEqual([true, true, true]);
  });

  test("a thread that cannot be started says so, and the last one is still the one to continue", async () => {
    const [project, model] = [tempProject(), await scriptedModel()];
    await project.run(["First"], { model });
    expect(await runWithin(0, project, ["Second"], model)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Free some disk space"),
    });
    await project.run(["--continue", "Third"], { model });
    expect([project.logs().length, project.events("user").map(({ text }) => text)]).toEqual([1, ["First", "Third"]]);
  });
});
