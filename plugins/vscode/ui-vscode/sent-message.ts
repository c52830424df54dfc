import type { Attachment, UserInput } from "#kernel/contracts/events";

export const OPEN_FILE_NOTE = "The user has this file open in the editor.";

/** The engine's plugins add their own automatic attachments to each message that is sent. */
const isFromUser = ({ automatic, text }: Attachment): boolean => !automatic || text === OPEN_FILE_NOTE;

/** A sent message, to be sent again with the attachments that it had then. */
export function toResend({ text, attachments = [] }: UserInput): UserInput {
  return { text, attachments: attachments.filter(isFromUser), fixedText: text };
}
