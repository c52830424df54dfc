// Asks the built product's policy about calls. Nothing that is judged here is ever run.
import { openSession } from "./plugins.ts";

export async function openPolicy(project, options = {}) {
  const { workspace, session } = await openSession(project, options);
  const policy = await workspace.get("policy");
  const callOf = (effects, tool) => ({ id: "call", tool, input: {}, title: "", effects: [effects].flat() });
  const command = (text, more = {}) => ({ kind: "command", command: text, cwd: project.root, shell: "bash", ...more });
  return {
    session,
    command,
    write: (path) => ({ kind: "file.write", path: project.path(path), before: undefined, after: Buffer.from("") }),
    judge: (effects, tool = "some_tool") => session.withRun((run) => policy.judge(callOf(effects, tool), run)),
    remember: (effects) => session.withRun(async (run) => policy.remember(callOf(effects, "some_tool"), run)),
    /** The verdicts on many commands, each as `allow`, `ask R3`, `ask R4` or `deny`. */
    judgeAll: (texts, more?) =>
      session.withRun(async (run) => {
        const verdicts = {};
        for (const text of texts) {
          const { action, risk } = await policy.judge(callOf(command(text, more), "run_command"), run);
          verdicts[text] = action === "ask" ? `ask ${risk}` : action;
        }
        return verdicts;
      }),
  };
}
