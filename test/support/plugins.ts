// Users' plugins for tests, and a way to prompt the product as a library.
import { stringify } from "yaml";

/** The files of a plugin. `body` is that of `activate(context)`; without one the plugin is only data. */
export function plugin(id, manifest = {}, body?, folder = "plugins") {
  return {
    [`${folder}/${id}/plugin.yaml`]: stringify({
      id,
      apiVersion: 1,
      ...(body !== undefined && { main: "index.cjs" }),
      ...manifest,
    }),
    ...(body !== undefined && {
      [`${folder}/${id}/index.cjs`]: `exports.activate = async (context) => {\n${body}\n};\n`,
    }),
  };
}

/** A plugin with one tool. `plan` is the source of its plan, and sees `input`, `run` and `context`. */
export function toolPlugin(name, plan, data = {}) {
  const tool = { name, description: `The ${name} tool`, input: { type: "object" }, ...data };
  const body = `context.bind("tools", "${name}", { prepare: (input, run) => ({ title: "${name}", effects: [], ...${plan} }) });`;
  return plugin(name.replaceAll("_", "-"), { contributes: { tools: [tool] } }, body);
}

/** Opens the project as a library, with a new session in it. */
export async function openSession(project, { attended, overrides, ...options } = {}) {
  const { host, workspace } = await project.open(options);
  const sessions = await workspace.get("sessions");
  const session = sessions.create({ attended, overrides });
  return {
    host,
    workspace,
    sessions,
    session,
    prompt: (text = "Go") => session.send({ kind: "prompt", text }),
    events: (type) => session.thread.events.filter((event) => event.type === type),
  };
}
