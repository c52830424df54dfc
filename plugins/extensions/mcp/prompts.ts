import { didYouMean, fromParts, SleepyError } from "#kernel/api";
import type { CommandInput, CommandResult } from "#kernel/contracts/commands";
import { blockPart, joined } from "./content.ts";
import { allPages } from "./paging.ts";
import type { Servers } from "./servers.ts";

export async function sendPrompt(servers: Servers, { args, dialogs, signal }: CommandInput): Promise<CommandResult> {
  const [server = "", name, ...words] = args;
  const connection = await servers.named(server);
  const pages = await connection.use(async (client) =>
    client.getServerCapabilities()?.prompts ? allPages((params) => client.listPrompts(params, { signal })) : [],
  );
  const prompts = pages.flatMap((page) => page.prompts);
  if (!name) {
    const rows = prompts.map((each) => [
      each.name,
      each.arguments?.map((one) => `${one.name}=`).join(" ") ?? "",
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
  const unnamed = words.filter((word) => !prompt.arguments?.some((each) => word.startsWith(`${each.name}=`)));
  for (const { name: key, description, required } of prompt.arguments ?? []) {
    const typed = words.find((word) => word.startsWith(`${key}=`))?.slice(key.length + 1) ?? unnamed.shift();
    const value =
      typed ??
      (required ? ((await dialogs.input(description ?? key)) ?? refuse(`"${name}" needs ${key}=….`)) : undefined);
    if (value !== undefined) values[key] = value;
  }
  if (unnamed.length) refuse(`"${name}" does not take "${unnamed[0]}".`);
  const { messages } = await connection.use((client) => client.getPrompt({ name, arguments: values }, { signal }));
  const { text, images = [] } = joined(messages.map(({ content }) => blockPart(content)));
  const attachments = images.map(({ mediaType, base64 }) => ({
    label: name,
    ref: { kind: "image", value: `data:${mediaType};base64,${base64}` },
  }));
  return { intent: { kind: "prompt", text, attachments } };
}
