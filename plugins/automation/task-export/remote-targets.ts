// On a machine that keeps nothing between runs, the other system holds the schedule and calls `tasks run`.
import { stringify } from "yaml";
import { SleepyError } from "#kernel/api";
import type { Task } from "#kernel/contracts/tasks";

const NICKNAMES: Record<string, string> = {
  "@hourly": "0 * * * *",
  "@daily": "0 0 * * *",
  "@midnight": "0 0 * * *",
  "@weekly": "0 0 * * 0",
  "@monthly": "0 0 1 * *",
  "@yearly": "0 0 1 1 *",
  "@annually": "0 0 1 1 *",
};
const INSTALL = 'npm install --global --install-links "$SLEEPYCODE_PACKAGE"';
const RUN = 'sleepycode trust && sleepycode tasks run "$TASK"';
const PUSH = "git push origin 'refs/heads/sleepycode/*:refs/heads/sleepycode/*'";
const SPARE_MINUTES = 15;

const minutesOf = ({ maxMinutes = 30 }: Task): number => Math.ceil(maxMinutes) + SPARE_MINUTES;

function cronOf({ name, cron = "" }: Task): string {
  const fields = (NICKNAMES[cron.trim().toLowerCase()] ?? cron).trim().split(/\s+/);
  if ((fields.length === 5 || (fields.length === 6 && fields[0] === "0")) && !/#|(?<![a-z])l|\?/i.test(cron))
    return fields.slice(-5).join(" ");
  throw new SleepyError({
    code: "usage.not-portable",
    problem: `That system does not support the schedule of "${name}".`,
    next: 'Set "cron" in the task to a standard expression with five fields.',
  });
}

function github(task: Task, keys: string[]): object {
  const secrets = Object.fromEntries(keys.map((name) => [name, `\${{ secrets.${name} }}`]));
  return {
    name: `SleepyCode ${task.name}`,
    on: {
      schedule: [{ cron: cronOf(task), ...(task.timezone !== "UTC" && { timezone: task.timezone }) }],
      workflow_dispatch: {},
    },
    permissions: { contents: "write" },
    concurrency: `sleepycode-${task.name}`,
    jobs: {
      task: {
        "runs-on": "ubuntu-latest",
        "timeout-minutes": minutesOf(task),
        steps: [
          // The agent's commands must not find a token that can push.
          { uses: "actions/checkout@v5", with: { "persist-credentials": false } },
          { uses: "actions/setup-node@v5", with: { "node-version": 22 } },
          { run: INSTALL, env: { SLEEPYCODE_PACKAGE: "${{ vars.SLEEPYCODE_PACKAGE }}" } },
          { run: RUN, env: { TASK: task.name, SLEEPYCODE_MODEL: "${{ vars.SLEEPYCODE_MODEL }}", ...secrets } },
          { if: "${{ !cancelled() }}", run: `gh auth setup-git && ${PUSH}`, env: { GH_TOKEN: "${{ github.token }}" } },
        ],
      },
    },
  };
}

function kubernetes(task: Task): object {
  const script = [
    `${INSTALL} && git clone --quiet "$REPOSITORY" /tmp/work && cd /tmp/work || exit 1`,
    RUN,
    "status=$?",
    `${PUSH} && exit $status`,
  ].join("\n");
  const container = {
    name: "task",
    image: "node:22",
    command: ["sh", "-c", script],
    env: [{ name: "TASK", value: task.name }],
    envFrom: [{ secretRef: { name: "sleepycode" } }],
  };
  return {
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: {
      name: `sleepycode-${task.name.toLowerCase().replace(/[^a-z\d]+/g, "-")}`.slice(0, 52).replace(/-+$/, ""),
    },
    spec: {
      schedule: cronOf(task),
      timeZone: task.timezone,
      concurrencyPolicy: "Forbid",
      ...(task.missed === "skip" && { startingDeadlineSeconds: 90 }),
      jobTemplate: {
        spec: {
          backoffLimit: 0,
          activeDeadlineSeconds: minutesOf(task) * 60,
          template: { spec: { restartPolicy: "Never", containers: [container] } },
        },
      },
    },
  };
}

export const REMOTE_TARGETS = {
  github: {
    build: github,
    advice:
      "In the repository's settings, add your provider's key as a secret, and the variables SLEEPYCODE_MODEL and SLEEPYCODE_PACKAGE (a git URL or tarball of SleepyCode).",
  },
  kubernetes: {
    build: kubernetes,
    advice:
      'Create a Secret "sleepycode" with your provider\'s key, SLEEPYCODE_MODEL, SLEEPYCODE_PACKAGE (a git URL or tarball of SleepyCode) and REPOSITORY (a git URL that can push).',
  },
};

/** `keys` are the names of the variables that contain provider keys. */
export function remoteFile(target: keyof typeof REMOTE_TARGETS, task: Task, keys: string[]): string {
  return stringify(REMOTE_TARGETS[target].build(task, keys), { lineWidth: 0 });
}
