import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { actionsOf, fold, formatProblem, ifPresent, inject, injectable, SleepyError, TRUST_ACTION } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { HOST, type Host } from "#kernel/contracts/kernel";
import { importAgentCode } from "./agentcode.ts";
import { importClaudeServers, importClaudeSettings } from "./claude.ts";
import { Destination, type ImportContext } from "./destination.ts";
import { claudeFilesInPlace } from "./in-place.ts";
import { EFFECTS, Plan } from "./plan.ts";
import { preview } from "./preview.ts";

type Tool = "agentcode" | "claude";

@injectable()
export class ImportCommand {
  constructor(@inject(HOST) private readonly host: Host) {}

  async run(input: CommandInput): Promise<CommandResult> {
    const { host } = this;
    const { workspace, dialogs } = input;
    const tools = toolsNamed(input.args[0]);
    const userFolder = host.env.HOME ?? host.env.USERPROFILE ?? homedir();
    const plan = await makePlan({ plan: new Plan(), host, workspace }, tools, userFolder);
    const inPlace = tools.includes("claude")
      ? await claudeFilesInPlace(workspace, userFolder)
      : { used: {}, problems: [] };
    const text = preview(plan, inPlace, workspace.configRoot, userFolder);
    const { changes, leftOut } = plan;
    const json = { applied: false, items: changes, leftOut, inPlace: inPlace.used, problems: inPlace.problems };
    const actions = actionsOf(...leftOut, ...inPlace.problems);
    if (!changes.length) return { text: `${text}\n\nThere is nothing to import.`.trim(), json, actions };
    if (input.options["dry-run"]) return { text, json, actions };

    const loosening = changes.filter(({ effect }) => effect === "loosens").length;
    const question = `Make these changes?${loosening ? ` ${loosening} of them will give the agent more permissions.` : ""}`;
    if (!(await dialogs.confirm(question, `${text}\n`))) return { text: "Nothing was imported.", json, exitCode: 1 };
    for (const change of changes.toSorted((a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect)))
      await change.apply();
    await host.reload();
    await workspace.reload();
    const needsTrust = (await workspace.trust.pending()).length > 0;
    return {
      text: `Imported. No source file was changed.${needsTrust ? " Some of this folder's configuration is not loaded until you trust it." : ""}`,
      json: { ...json, applied: true },
      actions: actionsOf({ actions: needsTrust ? [TRUST_ACTION] : [] }, { actions }),
    };
  }
}

function toolsNamed(word: string | undefined): Tool[] {
  if (word === undefined) return ["agentcode", "claude"];
  const name = fold(word).replace("claudecode", "claude");
  if (name === "agentcode" || name === "claude") return [name];
  throw new SleepyError({
    code: "usage.unknown-source",
    problem: `SleepyCode cannot import from "${word}".`,
    next: "Pass agentcode or claude, or nothing to import from both. To send the words as a prompt, put them in quotes.",
  });
}

async function makePlan(context: ImportContext, tools: Tool[], userFolder: string): Promise<Plan> {
  const { plan, workspace } = context;
  const user = new Destination(context, "user");
  const isUserFolder = workspace.configRoot === ifPresent(() => realpathSync.native(userFolder));
  const project = isUserFolder ? user : new Destination(context, "workspace");
  for (const [to, base] of new Map([
    [project, workspace.configRoot],
    [user, userFolder],
  ])) {
    if (tools.includes("agentcode")) await importAgentCode(to, base);
    if (tools.includes("claude")) await importClaudeSettings(to, base);
  }
  if (tools.includes("claude")) await importClaudeServers(user, project, userFolder);
  if (!plan.problems.length) return plan;
  throw new SleepyError({
    code: "config.import-unreadable",
    problem: [...new Set(plan.problems.map(formatProblem))].join("\n"),
    next: "Nothing was imported, because the unreadable part may contain a restriction. Fix the file and try again.",
  });
}
