// The built product as a library, with a scripted model and a way to take turns.
import fs from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { call, say, scriptedModel } from "../../../support/model-server.ts";
import { skippingClock } from "./clock.ts";

export const sh = (command) => call("run_command", { command });
export const write = (path, content) => call("write_file", { path, content });
export const edit = (path, old_string, new_string) => call("edit_file", { path, old_string, new_string });
export const numbered = (count, name = "line") =>
  Array.from({ length: count }, (_, n) => `${name} ${n + 1}.\n`).join("");

export async function agentIn(project, flags = {}, more = {}) {
  const clock = skippingClock(project.userFolder);
  const services = { "checkpoint-clock": clock, ...more };
  // The project's files are from before the agent's work.
  clock.skip(100);
  const model = await scriptedModel();
  const { host, workspace } = await project.open({ model, services, flags: { approvalMode: "open", ...flags } });
  const [sessions, changes] = [await workspace.get("sessions"), await workspace.get("changes")];
  const session = sessions.create();
  return {
    host,
    workspace,
    model,
    session,
    changes,
    clock,
    async turn(...steps) {
      model.add(...steps, say("Done."));
      expect(await session.send({ kind: "prompt", text: `Task ${model.requests.length}` })).toEqual({ status: "done" });
    },
    undo: (request?) => changes.undo(session, request),
    redo: (selection?) => changes.redo(session, selection),
    files: (selection?) => changes.files(session.thread, selection),
  };
}

/** Every file's mode and bytes, link's target and folder under `root`. With `git`, those inside `.git` folders alone. */
export function treeOf(root, { git = false } = {}) {
  const tree = {};
  const walk = (folder) => {
    for (const name of fs.readdirSync(join(root, folder)).sort()) {
      const path = folder ? `${folder}/${name}` : name;
      const stats = fs.lstatSync(join(root, path));
      if (stats.isDirectory()) walk(path);
      if (path.split("/").includes(".git") !== git) continue;
      if (stats.isSymbolicLink()) tree[path] = `-> ${fs.readlinkSync(join(root, path))}`;
      else if (stats.isDirectory()) tree[path] = "folder";
      else
        tree[path] =
          `${stats.mode.toString(8)} ${git ? stats.mtimeMs : ""} ${fs.readFileSync(join(root, path), "latin1")}`;
    }
  };
  walk("");
  return tree;
}

/** A command that stops halfway, until the test has done something else. */
export function pausingCommand(project, before, after, wrap = (command) => command) {
  const [reached, go] = ["reached", "go"].map((name) => join(project.userFolder, name).replaceAll("\\", "/"));
  const script = join(project.userFolder, "work.sh").replaceAll("\\", "/");
  fs.writeFileSync(script, `${before}\ntouch '${reached}'\nuntil [ -e '${go}' ]; do sleep 0.02; done\n${after}\n`);
  return {
    step: sh(wrap(`sh '${script}'`)),
    reached: () => expect.poll(() => fs.existsSync(reached), { timeout: 60_000 }).toBe(true),
    go: () => fs.writeFileSync(go, ""),
  };
}
