import { PATHS } from "#kernel/contracts/files";
import { WORKSPACE } from "#kernel/contracts/kernel";
import type { Run } from "#kernel/contracts/runs";
import type { Plan, ToolInputs } from "#kernel/contracts/tools";
import { liveOutline } from "./live-outline.ts";
import { counted, describeHit, describeInfo } from "./overview.ts";
import { fullName } from "./symbol-search.ts";
import type { WorkspaceIndex } from "./workspace-index.ts";

type Open = () => Promise<WorkspaceIndex>;

/** A first reading of a large workspace takes longer. The model is then told that the answer is partial. */
const WAIT_MS = 15_000;

async function overWorkspace(
  title: string,
  run: Run,
  open: Open,
  answer: (index: WorkspaceIndex, signal: AbortSignal) => Promise<string>,
): Promise<Plan> {
  return {
    title,
    effects: [{ kind: "file.read", path: (await run.scope.get(WORKSPACE)).root }],
    async execute({ signal }) {
      const index = await open();
      await index.waitForRefresh({ waitMs: WAIT_MS, signal });
      const [text, { length }] = [await answer(index, signal), index.unread()];
      return {
        text: length ? `${text}\n[${counted(length, "file")} not indexed yet. Use search_text to search them.]` : text,
      };
    },
  };
}

export const TOOLS = {
  search_symbols: ({ query, limit = 20 }: ToolInputs["search_symbols"], run: Run, open: Open): Promise<Plan> =>
    overWorkspace(`Search symbols for ${query}`, run, open, async (index, signal) => {
      const symbols = await index.symbols(query, { limit });
      if (symbols.length)
        return symbols.map((hit) => `${hit.path}:${hit.line}-${hit.endLine} ${hit.kind} ${fullName(hit)}`).join("\n");
      const files = await index.search(query, { limit, signal });
      return files.length
        ? ["No symbol has that name. The best matching files (symbol:line):", ...files.map(describeHit)].join("\n")
        : "Nothing matches. Try other words, or search_text.";
    }),

  workspace_summary: (_: unknown, run: Run, open: Open): Promise<Plan> =>
    overWorkspace("Summarise the workspace", run, open, async (index) => describeInfo(await index.info())),

  async file_outline({ path }: ToolInputs["file_outline"], { scope }: Run): Promise<Plan> {
    const file = (await scope.get(PATHS)).admit(path);
    return {
      title: `Outline ${file.relative}`,
      effects: [{ kind: "file.read", path: file.absolute }],
      async execute() {
        const { imports, symbols } = await liveOutline(file, scope);
        const lines = symbols.map((each) => `${each.line}-${each.endLine} ${each.kind} ${fullName(each)}`);
        const text = [...(imports.length ? [`Imports: ${imports.join(", ")}`] : []), ...lines].join("\n");
        return { text: text || "The file has no imports or definitions." };
      },
    };
  },
};
