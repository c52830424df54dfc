/** What the front end that shows the chat can do. The components leave out the controls for the rest. */
export interface ChatFeatures {
  /** Opens files and diffs. */
  editor: boolean;
  /** Runs slash commands and suggested commands. */
  commands: boolean;
  /** Has the pickers, and can remember an approval. */
  settings: boolean;
  attachments: boolean;
  /** Edits, forks and undoes earlier turns, and edits the plan and waiting messages. */
  rewriting: boolean;
  /** Enter sends, and the focus returns to the composer. On a touch screen, that would cover the thread with keys. */
  keyboard: boolean;
}

/** A front end that lacks some of them says so before it draws the chat. */
export const features: ChatFeatures = {
  editor: true,
  commands: true,
  settings: true,
  attachments: true,
  rewriting: true,
  keyboard: true,
};
