import { didYouMean, fromParts, SleepyError } from "#kernel/api";
import { type CommandInput, type CommandResult, type Dialogs, isDismissed } from "#kernel/contracts/commands";
import { readContent } from "./content.ts";
import type { Ask } from "./elicitation.ts";
import { namedIn, recordsIn, textIn } from "./fields.ts";
import type { Servers } from "./servers.ts";

export async function sendPrompt(servers: Servers, { args, dialogs, signal }: CommandInput): Promise<CommandResult> {
  const [server = "", name, ...words] = args;
  const connection = await servers.named(server);
  const pages = await connection.pages("prompts/list", signal);
  const prompts = namedIn(pages.flatMap((page) => page.prompts)).map((prompt) => ({
    ...prompt,
    description: textIn(prompt.description),
    arguments: namedIn(prompt.arguments),
  }));
  if (!name) {
    const rows = prompts.map((each) => [
      each.name,
      each.arguments.map((one) => `${one.name}=`).join(" "),
      each.description ?? "",
    ]);
    return {
      ...fromParts(rows.length ? { rows } : `"${server}" has no prompts.`),
      json: { items: prompts, problems: [] },
    };
  }
  const refuse = (problem: string): never => {
    throw new SleepyError({
      code: "usage.mcp-prompt",
      problem,
      actions: [{ label: "List the prompts and their arguments", command: ["mcp", "prompt", server] }],
    });
  };
  const prompt =
    prompts.find((each) => each.name === name) ??
    refuse(
      `"${server}" has no prompt "${name}".${didYouMean(
        name,
        prompts.map((each) => each.name),
      )}`,
    );

  const values: Record<string, string> = {};
  const unnamed = words.filter((word) => !prompt.arguments.some((each) => word.startsWith(`${each.name}=`)));
  for (const { name: key, description, required } of prompt.arguments) {
    const typed = words.find((word) => word.startsWith(`${key}=`))?.slice(key.length + 1) ?? unnamed.shift();
    const value = typed ?? (required === true ? await dialogs.input(textIn(description) ?? key) : undefined);
    if (value !== undefined) values[key] = value;
    else if (required === true) return isDismissed(value, dialogs) ? {} : refuse(`"${name}" needs ${key}=….`);
  }
  if (unnamed.length) refuse(`"${name}" does not take "${unnamed[0]}".`);
  const { messages } = await connection.call(
    "prompts/get",
    { name, arguments: values },
    { signal, ask: askerOf(connection.name, dialogs) },
  );
  const blocks = recordsIn(messages).flatMap(({ content }) => content);
  const { text, images = [] } = await readContent(blocks, connection.workspace);
  const attachments = images.map(({ mediaType, base64 }) => ({
    label: name,
    ref: { kind: "image", value: `data:${mediaType};base64,${base64}` },
  }));
  return { intent: { kind: "prompt", text, attachments, from: { name, args: words.join(" "), server } } };
}

function askerOf(server: string, dialogs: Dialogs): Ask {
  return {
    server,
    async user({ question, options = [], opens }) {
      // A single option is "Skip", beside a value to type.
      if (options.length < 2) return (await dialogs.input(question)) || options[0];
      const answer = await dialogs.pick(
        question,
        options.map((value) => ({ value, label: value })),
      );
      if (opens && answer === opens.option) await dialogs.openUrl(opens.url);
      return answer;
    },
  };
}
