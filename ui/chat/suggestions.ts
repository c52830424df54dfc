// What the composer's menu offers for `@`, `#` and a command's argument.
import { OPEN_MENTION } from "#kernel/contracts/attachments";
import type { SlashCommand } from "#kernel/contracts/chat";
import { query } from "./bridge.ts";
import { features } from "./features.ts";
import type { MenuItem } from "./menu.tsx";
import { changeDraft, compose, draft } from "./store.ts";
import { useQuery } from "./use-query.ts";

const TYPING_MS = 60;
const MENTIONS = [new RegExp(OPEN_MENTION, "u"), /(?<=^|\s)#(\S*)$/];

/** What follows the sign. `#12` is an issue. */
function mentionAtEnd(text: string): string | undefined {
  return MENTIONS.map((each) => each.exec(text)?.[1]).find((typed) => typed !== undefined && !/^\d+$/.test(typed));
}

const FIRST_ARGUMENT = /^\/(.+) (\S*)$/;

/** For a mention or a command's argument. `fresh` is false while the items are still those of the text before the last key. */
export function useSuggestions(
  commands: SlashCommand[],
  text: string,
  caret: number,
  moveCaret: (to: number) => void,
): { items: MenuItem[]; fresh: boolean } {
  const [, name, argument = ""] = FIRST_ARGUMENT.exec(text) ?? [];
  const completing = commands.find((command) => command.name === name)?.suggest;
  const typed = completing
    ? `${completing}:${argument}`
    : features.attachments
      ? mentionAtEnd(text.slice(0, caret))
      : undefined;
  const { value = [], fresh } = useQuery(typed, () => query("suggest", typed ?? ""), TYPING_MS);
  const start = caret - (typed?.length ?? 0) - 1;
  const replace = (by: string): void => {
    changeDraft({ text: draft.value.text.slice(0, start) + by + draft.value.text.slice(caret) });
    moveCaret(start + by.length);
  };
  const items = value.map(({ kind, value: chosen, label, description, icon, narrows }) => ({
    label,
    description,
    icon,
    pick(): void {
      if (completing) return changeDraft({ text: `/${name} ${chosen} ` });
      replace(narrows ? `${text.charAt(start)}${kind}:` : "");
      if (!narrows) compose({ text: "", attachments: [{ label, ref: { kind, value: chosen } }] });
    },
  }));
  return { items, fresh };
}
