import { actionsOf, recordOf, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, type Finding, isDismissed } from "#kernel/contracts/commands";
import { HTTP } from "#kernel/contracts/http";
import { HOST_SECRETS } from "#kernel/contracts/secrets";
import { testMessage } from "./message.ts";
import type { Notifications } from "./notifier.ts";
import {
  deleteTarget,
  LABELS,
  parseTarget,
  readTarget,
  saveTarget,
  TARGET_NAMES,
  type TargetName,
  targetsIn,
} from "./targets.ts";

const QUESTIONS: Record<TargetName, string> = {
  ntfy: "The topic's address, such as https://ntfy.sh/TOPIC",
  webhook: "The webhook's address",
};

export async function testNotifications(notifier: Notifications): Promise<CommandResult> {
  const message = testMessage();
  const [notShown, results] = await Promise.all([
    notifier.notify(message.title, message.message),
    notifier.sendToAll(message),
  ]);
  const lines = [
    notShown ? `No notification was shown: ${notShown}` : "A notification was sent.",
    ...results.map(({ name, error }) => error?.problem ?? `A notification was sent to ${LABELS[name]}.`),
  ];
  // A machine with no desktop is no failure for a user who has set up something else.
  const sent = results.length ? results.every(({ error }) => !error) : !notShown;
  const targets = [
    { name: "system", problem: notShown },
    ...results.map(({ name, error }) => ({ name, problem: error?.problem })),
  ];
  return {
    text: lines.join("\n"),
    json: { sent, targets: targets.map((target) => ({ ...target, sent: !target.problem })) },
    actions: actionsOf(...results.flatMap(({ error }) => error ?? [])),
    exitCode: sent ? 0 : 1,
  };
}

/** Undefined if the user closed the picker. */
async function chooseTarget({ args, dialogs }: CommandInput): Promise<TargetName | undefined> {
  const choices = TARGET_NAMES.map((value) => ({ value, label: value }));
  const given = args[0]?.toLowerCase() ?? (await dialogs.pick("Which kind of notification?", choices));
  if (given === undefined && dialogs.interactive) return undefined;
  const name = TARGET_NAMES.find((each) => each === given);
  if (name) return name;
  throw new SleepyError({ code: "usage.notification-target", problem: 'Choose "ntfy" or "webhook".' });
}

/** The address is never an argument, which other processes and the shell's history would see. */
export async function addTarget(input: CommandInput): Promise<CommandResult> {
  const { dialogs, workspace } = input;
  const name = await chooseTarget(input);
  if (!name) return {};
  const address = await dialogs.input(QUESTIONS[name], { secret: true });
  if (isDismissed(address, dialogs)) return {};
  if (address === undefined)
    throw new SleepyError({
      code: "usage.notification-target",
      problem: "This command asks for the address, so it needs a terminal.",
      next: `If the address is not a secret, put it in the "${name}Url" setting.`,
    });
  parseTarget(name, address.trim());
  const token = await dialogs.input("The access token, or nothing if the server needs none", { secret: true });
  if (isDismissed(token, dialogs)) return {};
  const target = parseTarget(name, address.trim(), token?.trim() || undefined);
  await saveTarget(target, workspace);
  const isEditorOnly = !workspace.settings.get("shareKeys") && (await workspace.find(HOST_SECRETS));
  return {
    text: `Notifications now go to ${LABELS[name]} at ${target.url.origin}.${isEditorOnly ? " The terminal and scheduled tasks can use it only if you share your keys." : ""}`,
    json: { name, server: target.url.origin },
    actions: [
      { label: "Send a test", command: ["test-notification"] },
      ...(isEditorOnly ? [{ label: "Share keys", command: ["share-keys"] }] : []),
    ],
  };
}

export async function removeTarget(input: CommandInput): Promise<CommandResult> {
  const name = await chooseTarget(input);
  if (!name) return {};
  await deleteTarget(name, input.workspace);
  return { text: `Notifications no longer go to ${LABELS[name]}.`, json: { name } };
}

/** It sends nothing, because `doctor` should not ring the user's phone. */
export function checkTargets({ workspace }: CommandInput): Promise<Finding[]> {
  const content = workspace.settings.get("notificationDetails") ? "with details" : "without details";
  return Promise.all(
    targetsIn(workspace).map(async (name): Promise<Finding> => {
      try {
        const { url, token } = await readTarget(name, workspace);
        const detail = `Notifications go to ${url.origin}, ${content}${token ? " and with a token" : ""}.`;
        const isExposed =
          url.protocol === "http:" && (await (await workspace.get(HTTP)).reach(url.hostname)) === "public";
        if (isExposed) return { name, status: "warning", detail: `${detail} They are not encrypted. Use https.` };
        return { name, status: "ok", detail };
      } catch (error) {
        const { problem, actions } = recordOf(error);
        return { name, status: "error", detail: problem, actions };
      }
    }),
  );
}
