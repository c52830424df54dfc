import { commands } from "vscode";
import { untilAnswered } from "#kernel/contracts/editor-requests";

export const askServer = <Answer>(command: string, ...args: unknown[]): Promise<Answer> =>
  untilAnswered(() => commands.executeCommand<Answer>(command, ...args));
