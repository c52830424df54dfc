import { inject, injectable, SleepyError } from "#kernel/api";
import { NO_CODE, type Rewrite } from "#kernel/contracts/code-assist";
import { OPEN_CLASSES, PATHS, type Paths } from "#kernel/contracts/files";
import { WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import { type Message, MODELS, type Models } from "#kernel/contracts/models";
import { around, withoutSecrets } from "./context.ts";
import { fitted } from "./indentation.ts";
import { messageIn, replacementIn } from "./replacement.ts";

const CONTEXT_LINES = 100;
const MAX_CHARACTERS = 50_000;
const MAX_MESSAGE_CHARACTERS = 1000;
const CHANGES_INDENTATION = /^\s*(?:indent|unindent|dedent|outdent|fix (?:the )?indent)/i;
const SYSTEM = `You edit code. The user gives part of a file, with a <SELECTION> marked in it, and an instruction.
Reply with only the text that replaces the whole selection, as <NEW_CODE>text</NEW_CODE>.
Keep the file's indentation and style, change no more than the instruction needs, and repeat nothing from outside the selection.
If you cannot make the change, or must ask something first, reply with <MESSAGE>text</MESSAGE> instead.`;

const refusal = (problem: string, next: string): SleepyError =>
  new SleepyError({ code: "edit.refused", problem, next });

@injectable()
export class Rewriter {
  constructor(
    @inject(WORKSPACE) private readonly workspace: Workspace,
    @inject(MODELS) private readonly models: Models,
    @inject(PATHS) private readonly paths: Paths,
  ) {}

  async rewrite(request: Rewrite, signal: AbortSignal): Promise<string> {
    const { selected, instruction, earlier = [] } = request;
    const file = this.paths.classify(request.path);
    if (file.class === "outside")
      throw refusal(`${file.relative} is outside the working folder.`, "Open or select the folder that contains it.");
    if (!OPEN_CLASSES.includes(file.class))
      throw refusal(
        `${file.relative} may contain credentials, or is hidden by this folder's rules.`,
        "Edit it by hand.",
      );
    if (selected.length > MAX_CHARACTERS)
      throw refusal(
        `The selection is over ${MAX_CHARACTERS.toLocaleString("en")} characters.`,
        "Select less, or ask in the chat.",
      );
    const excerpt = around(request, CONTEXT_LINES);
    const [before, cleared, after] =
      (await withoutSecrets(this.workspace, [excerpt.before, selected, excerpt.after])) ?? [];
    // The reply would put a placeholder where the secret was.
    if (cleared !== selected) throw refusal("The selection contains a secret.", "Select the code around it.");

    const shown = `${file.relative}\n\n${before}<SELECTION>${selected}</SELECTION>${after}`;
    const asking = (text: string, index: number): Message => ({
      role: "user",
      text: `${index ? "Change your last replacement, and give all of it again." : shown}\n\nInstruction: ${text}`,
    });
    const messages = earlier.flatMap((step, index): Message[] => [
      asking(step.instruction, index),
      { role: "assistant", text: `<NEW_CODE>${step.result}</NEW_CODE>`, calls: [] },
    ]);
    messages.push(asking(instruction, earlier.length));
    const model = await this.models.openInSession(request.session, request.model, { asNextRun: true });
    const reply = await model.complete({ system: SYSTEM, messages, tools: [] }, { signal });
    if (reply.finish === "length")
      throw refusal("The model's reply was cut off.", "Select less, or increase maxOutputTokens.");
    if (!reply.text.trim()) throw refusal("The model returned no code.", "Reword the instruction.");
    const code = reply.finish === "refused" ? undefined : replacementIn(reply.text, before + selected + after);
    if (code === undefined) throw answeredInWords(messageIn(reply.text));
    const keepsIndentation = [...earlier, request].some((step) => CHANGES_INDENTATION.test(step.instruction));
    return fitted(code, { ...excerpt, selected }, { keepsIndentation });
  }
}

function answeredInWords(message: string): SleepyError {
  const text = message.length > MAX_MESSAGE_CHARACTERS ? `${message.slice(0, MAX_MESSAGE_CHARACTERS)}…` : message;
  return new SleepyError({ code: NO_CODE, problem: `The model suggested no edit. It said: ${text}` });
}
