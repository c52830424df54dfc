// Tells a misspelled tool name from the name of a tool that is only absent here.
import { fold, matchesWildcard, nearest } from "#kernel/api";
import type { Scope } from "#kernel/contracts/kernel";
import { CLAUDE_TOOLS } from "#kernel/contracts/tool-names";
import { TOOL_SOURCES, TOOLS } from "#kernel/contracts/tools";

export type Judgement = "known" | "unknown" | { meant: string };

const MCP_PREFIX = "mcp__";
const CLAUDE_NAMES = Object.keys(CLAUDE_TOOLS);
const SHORT_NAME_CHARS = 6;
const ABBREVIATION_CHARS = 3;

/** Two changes turn one short word into another, so for those only one wrong, missing or moved letter counts. */
function correctTypo(typed: string, known: string[]): string | undefined {
  const meant = nearest(typed, known);
  if (!meant || fold(meant).length > SHORT_NAME_CHARS) return meant;
  const notIn = (one: string, other: string): number =>
    fold(other)
      .split("")
      .reduce((left, letter) => left.replace(letter, ""), fold(one)).length;
  const isTypo = notIn(typed, meant) <= 1 && notIn(meant, typed) <= 1 && fold(typed)[0] === fold(meant)[0];
  return isTypo ? meant : undefined;
}

export class ToolNames {
  private constructor(
    private readonly names: string[],
    /** A plugin lists tools only at run time, so no name can be called unknown. */
    private readonly mayBeMore: boolean,
  ) {}

  /** Has the tools of every plugin, also one that is disabled, untrusted or for another host. */
  static async of(scope: Scope): Promise<ToolNames> {
    const declared = scope.plugins().flatMap(({ manifest }) => manifest?.contributes?.[TOOLS] ?? []);
    const names = [...declared, ...(await scope.contributions(TOOLS))].map(({ name }) => String(name));
    const sources = await scope.contributions(TOOL_SOURCES);
    return new ToolNames(
      names,
      sources.some(({ source }) => source !== "built-in"),
    );
  }

  judge(pattern: string, isForeign: boolean): Judgement {
    if (this.names.some((name) => matchesWildcard(name, pattern))) return "known";
    if (isForeign) {
      const meant = correctTypo(pattern, [...CLAUDE_NAMES, ...this.names]);
      // The other product has tools that we do not know, and a name as short as LSP is near another by chance.
      const isDoubtful = pattern.length <= ABBREVIATION_CHARS || pattern.includes("*");
      return meant && !CLAUDE_NAMES.includes(pattern) && !isDoubtful ? { meant } : "known";
    }
    if (/^mcp__(?:.+__.|.*\*)/i.test(pattern) || MCP_PREFIX.startsWith(/^(.*?)\*/.exec(pattern)?.[1] ?? "-"))
      return "known";
    const meant = this.meantBy(pattern);
    return meant ? { meant } : this.mayBeMore ? "known" : "unknown";
  }

  private meantBy(pattern: string): string | undefined {
    const [, server, tool] = /^mcp[_.:/-]+([^_.:/]+)[_.:/]*(.*)$/i.exec(pattern) ?? [];
    if (server) return `${MCP_PREFIX}${server}__${tool || "*"}`;
    const bare = pattern.replace(/\(.*/s, "");
    const groups = this.names.flatMap((name) => /^[^_]+_/.exec(name)?.[0] ?? []);
    const stem = bare.replace(/\*.*/s, "");
    if (stem !== bare) {
      const meant = correctTypo(stem, [...groups, ...this.names]);
      return meant && `${meant}*`;
    }
    const meant = correctTypo(bare, [...groups, ...CLAUDE_NAMES, ...this.names]);
    return meant && (CLAUDE_TOOLS[meant]?.[0] ?? (this.names.includes(meant) ? meant : `${meant}*`));
  }
}
