import { didYouMean, messageOf, outputFilterOf, SleepyError } from "#kernel/api";
import {
  ATTACHMENT_KINDS,
  type AttachmentRef,
  type Material,
  type ReadAttachment,
  type Suggestion,
} from "#kernel/contracts/attachments";
import type { Attachment, UserInput } from "#kernel/contracts/events";
import { type Scope, WORKSPACE } from "#kernel/contracts/kernel";
import { REDACTION } from "#kernel/contracts/redaction";
import type { Run } from "#kernel/contracts/runs";
import { mentionsIn } from "./mentions.ts";

const MAX_ATTACHMENTS = 50;
const MAX_SUGGESTIONS = 30;

/** `filter` gets the text before it is cut, so that it sees every secret whole. */
export async function materialOf(
  { kind, value }: AttachmentRef,
  scope: Scope,
  signal?: AbortSignal,
  filter = (text: string) => text,
): Promise<Material[]> {
  const kinds = await scope.contributions(ATTACHMENT_KINDS);
  const provider = kinds.find(({ name }) => name === kind);
  if (!provider) {
    const names = kinds.map(({ name }) => name);
    throw new SleepyError({
      code: "usage.unknown-attachment",
      problem: `The attachment type "${kind}" is not available here.${didYouMean(kind, names)}`,
      next: `The available types are: ${names.join(", ")}.`,
    });
  }
  const most = scope.settings.get("attachmentMaxChars");
  return (await (await provider.load()).resolve(value, scope, signal)).map((material) => {
    if (!material.text) return material;
    const text = filter(material.text);
    const cut = text.length - most;
    return { ...material, text: cut > 0 ? `${text.slice(0, most)}\n[${cut} more characters were cut.]` : text };
  });
}

export async function suggest(query: string, kind: string | undefined, scope: Scope): Promise<Suggestion[]> {
  const kinds = (await scope.contributions(ATTACHMENT_KINDS)).filter(({ name }) => !kind || name === kind);
  const whole = kinds
    .filter(({ name, data }) => !data.takesValue && name.includes(query.toLowerCase()))
    .map(({ name, data }) => ({ kind: name, value: "", label: name, description: data.description }));
  const lists = await Promise.allSettled(
    kinds.map(async (each) => {
      const found = (await (await each.load()).suggest?.(query, scope)) ?? [];
      return found.slice(0, kind ? MAX_SUGGESTIONS : MAX_SUGGESTIONS / 3).map((item) => ({ ...item, kind: each.name }));
    }),
  );
  return [...whole, ...lists.flatMap((list) => (list.status === "fulfilled" ? list.value : []))];
}

const keyOf = ({ kind, value }: AttachmentRef): string => `${kind}:${value}`;

/** The mentions whose content the message does not carry yet. */
async function newMentions({ text, typed = text, fixedText = "" }: UserInput, scope: Scope): Promise<AttachmentRef[]> {
  const kinds = (await scope.contributions(ATTACHMENT_KINDS)).map(({ data }) => data);
  const { root } = await scope.get(WORKSPACE);
  const carried = new Set(mentionsIn(fixedText, kinds, root).map(keyOf));
  return mentionsIn(typed, kinds, root).filter((ref) => !carried.has(keyOf(ref)));
}

export async function read(input: UserInput, run: Run, { preview = false } = {}): Promise<ReadAttachment[]> {
  const { scope, signal } = run;
  const given = input.attachments ?? [];
  const all = [...given.flatMap(({ ref }) => ref ?? []), ...(await newMentions(input, scope))];
  const refs = [...new Map(all.map((ref) => [keyOf(ref), ref])).values()];
  if (!refs.length && !given.length) return [];
  if (refs.length > MAX_ATTACHMENTS)
    throw new SleepyError({
      code: "usage.too-many-attachments",
      problem: `The prompt has ${refs.length} attachments, and the limit is ${MAX_ATTACHMENTS}.`,
      next: "Attach their folder instead.",
    });
  (await scope.find(REDACTION))?.scan?.();
  const filtered = await outputFilterOf(run);
  const contentOf = async (ref: AttachmentRef): Promise<ReadAttachment[]> => {
    const name = given.find((each) => each.ref && keyOf(each.ref) === keyOf(ref))?.label;
    // Half of an address is the address of another server.
    if (preview && ref.kind === "url")
      return [{ label: ref.value, text: "This page is fetched when you send the message." }];
    try {
      // A pasted image has no other name, and the message may refer to any image by the one that the client gave it.
      const keepsName = name && (ref.value.startsWith("data:") || input.text.includes(name));
      const materials = await materialOf(ref, scope, signal, filtered);
      return materials.map((each) => (each.image && keepsName ? { ...each, label: name } : each));
    } catch (error) {
      if (!preview) throw error;
      return [{ label: name || ref.value || ref.kind, problem: messageOf(error) }];
    }
  };
  const fresh = (await Promise.all(refs.map(contentOf))).flat();
  // In a message that is sent again, a file that the user attaches anew takes the place of its old copy.
  const isRenewed = ({ label, automatic }: Attachment): boolean =>
    input.fixedText !== undefined &&
    !automatic &&
    fresh.some((each) => each.text !== undefined && each.label === label);
  const kept = given.filter((each) => !each.ref && !isRenewed(each));
  return [...kept.map((each) => ({ ...each, text: each.text && filtered(each.text) })), ...fresh];
}
