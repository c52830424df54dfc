import { didYouMean, outputFilterOf, SleepyError } from "#kernel/api";
import { ATTACHMENT_KINDS, type AttachmentRef, type Material, type Suggestion } from "#kernel/contracts/attachments";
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

/** Puts the material in place of each reference and mention. */
export async function fillIn(input: UserInput, run: Run): Promise<UserInput> {
  const { scope } = run;
  const given = input.attachments ?? [];
  const kinds = (await scope.contributions(ATTACHMENT_KINDS)).map(({ data }) => data);
  const all = [
    ...given.flatMap(({ ref }) => ref ?? []),
    ...mentionsIn(input.typed ?? input.text, kinds, (await scope.get(WORKSPACE)).root),
  ];
  const refs = [...new Map(all.map((ref) => [`${ref.kind}:${ref.value}`, ref])).values()];
  if (!refs.length) return input;
  if (refs.length > MAX_ATTACHMENTS)
    throw new SleepyError({
      code: "usage.too-many-attachments",
      problem: `The prompt has ${refs.length} attachments, and the limit is ${MAX_ATTACHMENTS}.`,
      next: "Attach their folder instead.",
    });
  (await scope.find(REDACTION))?.scan?.();
  const filtered = await outputFilterOf(run);
  // The message may refer to an image by the name that the client gave it.
  const named = (ref: AttachmentRef, material: Material): Material => {
    const label = material.image && given.find((each) => each.ref === ref)?.label;
    return label && input.text.includes(label) ? { ...material, label } : material;
  };
  const materials = await Promise.all(
    refs.map(async (ref) => (await materialOf(ref, scope, run.signal, filtered)).map((each) => named(ref, each))),
  );
  const filled = materials.flat().map(({ label, text, image }): Attachment => ({
    label,
    text,
    image: image && {
      mediaType: image.mediaType,
      blob: run.log.saveBlob(Buffer.from(image.base64, "base64"), image.mediaType.replace("image/", "")),
    },
  }));
  return { ...input, attachments: [...given.filter(({ ref }) => !ref), ...filled] };
}
