// Maps checkboxes to the two lists of patterns in an agent's file, and changes as little of them as it can.
import { matchesWildcard } from "#ui/wildcards.ts";

export interface ToolLists {
  tools?: string[];
  disallowedTools?: string[];
}

const covers = (patterns: string[], name: string): boolean =>
  patterns.some((pattern) => matchesWildcard(name, pattern.trim()));

export const isChecked = ({ tools = ["*"], disallowedTools = [] }: ToolLists, name: string): boolean =>
  covers(tools, name) && !covers(disallowedTools, name);

/** `known` is every tool. A pattern that stands in the way is replaced by the other tools that it covers. */
export function withTool(
  { tools, disallowedTools = [] }: ToolLists,
  name: string,
  isOn: boolean,
  known: string[],
): ToolLists {
  if (isOn) {
    const denied = disallowedTools.flatMap((pattern) =>
      covers([pattern], name) ? known.filter((each) => each !== name && covers([pattern], each)) : pattern,
    );
    return {
      tools: !tools || covers(tools, name) ? tools : [...tools, name],
      disallowedTools: denied.length ? [...new Set(denied)] : undefined,
    };
  }
  const kept = tools?.filter((pattern) => !matchesWildcard(pattern.trim(), name));
  const denied = isChecked({ tools: kept, disallowedTools }, name) ? [...disallowedTools, name] : disallowedTools;
  return { tools: kept, disallowedTools: denied.length ? denied : undefined };
}
