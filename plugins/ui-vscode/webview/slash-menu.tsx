import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { SlashCommand } from "../protocol.ts";

export function matchingCommands(commands: SlashCommand[], text: string): SlashCommand[] {
  if (!text.startsWith("/")) return [];
  const typed = text.slice(1).toLowerCase();
  const matches = commands.filter(({ name }) => name.toLowerCase().includes(typed));
  return matches.sort((a, b) => a.name.indexOf(typed) - b.name.indexOf(typed) || a.name.localeCompare(b.name));
}

interface Props {
  commands: SlashCommand[];
  active: number;
  onPick: (command: SlashCommand) => void;
}

export function SlashMenu({ commands, active, onPick }: Props): VNode {
  useLayoutEffect(() => {
    document.getElementById(`slash-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);
  return (
    <ul id="slash-menu" role="listbox" aria-label="Commands" onMouseDown={(event) => event.preventDefault()}>
      {commands.map((command, index) => (
        <li
          key={command.name}
          id={`slash-${index}`}
          role="option"
          aria-selected={index === active}
          onClick={() => onPick(command)}
        >
          <span>
            /{command.name} {command.usage}
          </span>
          <span class="clipped description">{command.description}</span>
        </li>
      ))}
    </ul>
  );
}
