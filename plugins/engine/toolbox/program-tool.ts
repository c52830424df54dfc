import { dirname } from "node:path";
import { WORKSPACE } from "#kernel/contracts/kernel";
import { SHELL } from "#kernel/contracts/shell";
import type { Tool, ToolData } from "#kernel/contracts/tools";

const PLACEHOLDER = /\$\{(?:input\.([\w-]+)|plugin\.dir)\}/g;

function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

/** A placeholder that is a whole argument gives none for a missing value, and one for each item of a list. */
function fill(template: string, input: Record<string, unknown>, folder: string): string[] {
  const whole = /^\$\{input\.([\w-]+)\}$/.exec(template)?.[1];
  if (whole) return [input[whole] ?? []].flat().map(asText);
  return [template.replace(PLACEHOLDER, (_, key: string | undefined) => (key ? asText(input[key]) : folder))];
}

/** The tool that a manifest's `run` list defines. */
export function programTool({ run: templates = [] }: ToolData, manifestPath: string): Tool<Record<string, unknown>> {
  return {
    async prepare(input, { scope }) {
      const argv = templates.flatMap((template) => fill(template, input, dirname(manifestPath)));
      const shown = argv.map((word) => (/^[\w./:=@-]+$/.test(word) ? word : JSON.stringify(word))).join(" ");
      const [{ root }, shell] = [await scope.get(WORKSPACE), await scope.get(SHELL)];
      return {
        title: `Run ${shown}`,
        effects: [{ kind: "other", description: `Runs ${shown}` }],
        execute: (context) => shell.execute(argv, root, context),
      };
    },
  };
}
