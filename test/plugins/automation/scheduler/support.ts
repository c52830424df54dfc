import fs from "node:fs";
import { delimiter, join } from "node:path";
import { tempProject, writeFiles } from "../../../support/project.ts";

/** A trusted project with tasks, whose notifications and service commands are written to a file. */
export async function withTasks(tasks, files = {}, { git = true, home = {} } = {}) {
  const taskFiles = Object.entries(tasks).map(([name, task]) => [
    `.sleepycode/tasks/${name}.yaml`,
    typeof task === "string" ? task : { cron: "0 3 * * *", prompt: "Work.", ...task },
  ]);
  const project = tempProject({ ...files, ...Object.fromEntries(taskFiles) }, { git, home });
  const [bin, said] = [join(project.userFolder, "bin"), join(project.userFolder, "said")];
  for (const name of ["notify-send", "osascript", "systemctl", "launchctl"]) {
    writeFiles(bin, { [name]: `#!/bin/sh\necho "${name} $*" >> '${said}'\n` });
    fs.chmodSync(join(bin, name), 0o755);
  }
  const env = { PATH: bin + delimiter + process.env.PATH };
  // In this process, which saves a launch of the CLI in every test.
  const { host, workspace } = await project.open();
  await workspace.trust.grant();
  await host.dispose();
  const tasksCommand = (args, model?) => project.run(["tasks", ...args], { model, env });
  const json = async (args, model?) => JSON.parse((await tasksCommand([...args, "--json"], model)).stdout);
  return {
    project,
    env,
    tasks: tasksCommand,
    json,
    history: async () => (await json(["history"])).items,
    daemon: (model, ...args) => project.start(["tasks", "daemon", ...args], { model, env }),
    said: () => (fs.existsSync(said) ? fs.readFileSync(said, "utf8") : ""),
    branches: () =>
      project.git("branch", "--list", "sleepycode/*", "--format=%(refname:short)").split("\n").filter(Boolean),
  };
}
