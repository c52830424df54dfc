import { execFile } from "node:child_process";
import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { REPO, tempProject } from "../../../support/project.ts";

test("processes that contend for a lock never hold it together, though some die holding it", async () => {
  const project = tempProject({
    "count.txt": "0",
    "count.cjs": `const fs = require("fs");
      require(${JSON.stringify(join(REPO, "dist/library.cjs"))}).startSleepyCode().then(async (host) => {
        const locks = await host.get("locks");
        for (let round = 1; ; round++) {
          const { release } = await locks.acquire("lock", 60000);
          const count = Number(fs.readFileSync("count.txt", "utf8"));
          await new Promise((resolve) => setTimeout(resolve, 1));
          fs.writeFileSync("count.txt", String(count + 1));
          if (round === 25) process.exit();
          release();
        }
      });`,
  });
  await Promise.all(
    [1, 2, 3, 4].map(() =>
      promisify(execFile)(process.execPath, ["count.cjs"], { cwd: project.root, env: project.env() }),
    ),
  );
  expect(readFileSync(project.path("count.txt"), "utf8")).toBe("100");
});

test("another machine's claim holds only while its heartbeat continues", async () => {
  const project = tempProject({ "lock/7++cli+abc+elsewhere": "" });
  const locks = await (await project.open()).host.get("locks");
  expect(await locks.acquire(project.path("lock"))).toMatchObject({ holder: { pid: 7, machine: "elsewhere" } });
  const longAgo = new Date(Date.now() - 600_000);
  utimesSync(project.path("lock/7++cli+abc+elsewhere"), longAgo, longAgo);
  expect(await locks.acquire(project.path("lock"))).toHaveProperty("release");
});
