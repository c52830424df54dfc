import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  actionsOf,
  formatProblem,
  fromParts,
  inject,
  injectable,
  messageOf,
  recordOf,
  TRUST_ACTION,
} from "#kernel/api";
import { type CommandInput, type CommandResult, type Finding, HEALTH_CHECKS } from "#kernel/contracts/commands";
import { HOST, type Host, type Workspace } from "#kernel/contracts/kernel";
import { checkHome } from "./home.ts";
import { allProblems, hasError } from "./problems.ts";
import { LIST_PENDING } from "./trust.ts";

@injectable()
export class Doctor {
  constructor(@inject(HOST) private readonly host: Host) {}

  async run(input: CommandInput): Promise<CommandResult> {
    const { host } = this;
    const { workspace } = input;
    const contributed = await runHealthChecks(input);
    const problems = await allProblems(workspace);
    const setup: Finding[] = [
      { name: "SleepyCode", status: "ok", detail: `${host.version} in ${host.productRoot}` },
      {
        name: "Node.js",
        status: parseInt(process.versions.node) < 20 ? "error" : "ok",
        detail: `${process.versions.node} on ${process.platform} ${process.arch} (20 or later is needed)`,
      },
      checkHome(host.home),
      checkSettings("User settings", join(host.home, "settings.json"), workspace),
      checkSettings("Workspace settings", join(workspace.configRoot, ".sleepycode", "settings.json"), workspace),
      await checkTrust(workspace),
      checkPlugins(workspace),
    ];
    // The results for a named model come first, because a chat shows only the start of a long report.
    const findings = input.args.length ? [...contributed, ...setup] : [...setup, ...contributed];
    const rows = [
      ...findings.map(({ status, name, detail }) => [status, name, detail]),
      ...problems.map((problem) => [problem.severity, problem.plugin ?? "Problem", formatProblem(problem)]),
    ];
    const failed = hasError(problems) || findings.some(({ status }) => status === "error");
    return {
      ...fromParts({ rows, statusColumn: 0, nameColumn: 1 }),
      json: { items: findings, problems },
      actions: actionsOf(...findings, ...problems),
      exitCode: failed ? 1 : 0,
    };
  }
}

async function runHealthChecks(input: CommandInput): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of await input.workspace.contributions(HEALTH_CHECKS)) {
    if (input.dialogs.interactive) input.dialogs.progress(`Checking ${check.name}`);
    try {
      findings.push(...(await (await check.load())(input)));
    } catch (error) {
      input.signal.throwIfAborted();
      findings.push({ name: check.name, status: "error", detail: messageOf(error), actions: recordOf(error).actions });
    }
  }
  return findings;
}

function checkSettings(name: string, path: string, { settings }: Workspace): Finding {
  const problems = settings.problems.filter((problem) => problem.path === path);
  if (hasError(problems)) return { name, status: "error", detail: `${path} has errors. Fix them to continue.` };
  return { name, status: problems.length ? "warning" : "ok", detail: existsSync(path) ? path : `${path} (none)` };
}

async function checkTrust({ trust, configRoot }: Workspace): Promise<Finding> {
  const { length } = await trust.pending();
  const detail = `${configRoot} is ${trust.trusted ? "trusted" : "not trusted"}`;
  if (!length)
    return { name: "Trust", status: "ok", detail: `${detail}, and nothing in it is waiting for your approval` };
  return {
    name: "Trust",
    status: "warning",
    detail: `${detail}, and ${length === 1 ? "1 item is" : `${length} items are`} waiting for your approval`,
    actions: [LIST_PENDING, TRUST_ACTION],
  };
}

function checkPlugins(workspace: Workspace): Finding {
  const counts = new Map<string, number>();
  for (const { state } of workspace.plugins()) {
    const label =
      state === "active" || state === "ready" ? "working" : state === "other-host" ? "for other clients" : state;
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return {
    name: "Plugins",
    status: counts.has("broken") ? "error" : "ok",
    detail: [...counts].map(([label, count]) => `${count} ${label}`).join(", "),
  };
}
