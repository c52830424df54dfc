import type { Attachment, AttachmentRef, StoredImage, UserInput } from "./events.ts";
import type { AttachmentKind } from "./generated/attachment-kind.ts";
import type { Scope } from "./kernel.ts";
import type { Image } from "./models.ts";
import type { Run } from "./runs.ts";
import type { Point, Token } from "./tokens.ts";

export type { AttachmentKind, AttachmentRef };

/**
 * For regular expressions with the `u` flag. Scripts that put no space between a word and a name in other letters, and
 * their punctuation.
 */
export const WIDE_PUNCTUATION = String.raw`[\u3000-\u3004\u3008-\u3020\u30fb\uff01-\uff0f\uff1a-\uff20\uff3b-\uff40\uff5b-\uff65\u2014\u2018-\u201f\u2026]`;
export const UNSPACED = String.raw`(?:[\p{scx=Hani}\p{scx=Hira}\p{scx=Kana}\p{scx=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]|${WIDE_PUNCTUATION})`;
/** The `@` that starts a mention. After a Latin letter or a digit, it is part of an e-mail address. */
export const MENTION_SIGN = String.raw`(?<=^|[\s(]|${UNSPACED}[,.:;!?]?)[@\uff20]`;
/** A mention that is being typed at the end of a text. Its group is what follows the `@`. */
export const OPEN_MENTION = String.raw`${MENTION_SIGN}((?:(?!${MENTION_SIGN})\S)*)$`;

export interface Suggestion extends AttachmentRef {
  label: string;
  description?: string;
}

/** The current content of a reference. */
export interface Material {
  label: string;
  text?: string;
  image?: Image;
}

/** An attachment with its content. A new image is not stored yet. */
export interface ReadAttachment extends Omit<Attachment, "image" | "ref"> {
  image?: Image | StoredImage;
  /** Only in a preview: why the message cannot be sent with it. */
  problem?: string;
}

export interface AttachmentProvider {
  /** Values for a picker, best first. A kind that takes no value needs none. */
  suggest?(query: string, scope: Scope): Promise<Omit<Suggestion, "kind">[]>;
  /** A throw refuses the prompt, so that nothing is sent without what the user attached. */
  resolve(value: string, scope: Scope, signal?: AbortSignal): Promise<Material[]>;
}

/**
 * A front end attaches by sending `{ label, ref }` with a prompt, and the engine fills it in. In a prompt's text,
 * `@path`, `@kind`, `@kind:value` and `@https://…` do the same. A pasted image is the kind `image` with a data URL.
 */
export interface Attachments {
  kinds(): Promise<AttachmentKind[]>;
  /** Of one kind, or of all: then the kinds that take no value come first. */
  suggest(query: string, kind?: string): Promise<Suggestion[]>;
  /** The content of one reference, before secrets are removed. */
  preview(ref: AttachmentRef): Promise<Material[]>;
  /**
   * All that goes with a message, as the model gets it. A `preview` is of a message that is still being typed: it
   * lists what cannot be read, and fetches no web page.
   */
  read(input: UserInput, run: Run, options?: { preview?: boolean }): Promise<ReadAttachment[]>;
}

export const ATTACHMENTS: Token<Attachments> = "attachments";
export const ATTACHMENT_KINDS: Point<AttachmentKind, AttachmentProvider> = "attachmentKinds";
