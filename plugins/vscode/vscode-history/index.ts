import type { PluginContext } from "#kernel/api";
import { CHANGES, type HistoryStep, type HistoryTurn } from "#kernel/contracts/changes";
import { EDITOR_ACTIONS, EDITOR_REVIEW, EDITOR_UI, EDITOR_VIEWS } from "#kernel/contracts/editor";
import { EDITOR_KIT, type Row } from "#kernel/contracts/editor-kit";
import type { Session } from "#kernel/contracts/sessions";

type Files = HistoryStep["files"];

const LISTED_TURNS = 200;
const LISTED_FILES = 100;
const isUndone = (files: Files): boolean => files.length > 0 && files.every(({ undone }) => undone);

export function activate(context: PluginContext): void {
  const [ui, kit, review] = [context.get(EDITOR_UI), context.get(EDITOR_KIT), context.get(EDITOR_REVIEW)];

  const undoOrRedo = (files: Files, ...selection: string[]): Row["verbs"] => ({
    undo: files.some(({ undone }) => !undone) && (() => kit.perform("undo", ...selection)),
    redo: files.some(({ undone }) => undone) && (() => kit.perform("redo", ...selection)),
  });

  const stepRow = (session: Session, turn: number, { step, title, files, uncovered }: HistoryStep): Row => ({
    id: String(step),
    label: title,
    description: isUndone(files) ? "undone" : kit.count(files.length, "file"),
    icon: "debug-step-over",
    open: async () => kit.showText(`Step ${step}.diff`, (await kit.read("diff", `--step=${step}`)).text ?? ""),
    verbs: undoOrRedo(files, `--step=${step}`),
    children: [
      ...files.slice(0, LISTED_FILES).map((file): Row => ({
        label: file.path,
        description: file.undone ? "undone" : file.kept ? "kept" : undefined,
        icon: "file",
        open: file.undone ? undefined : () => review.perform(session, { verb: "diff", turn, path: file.path }),
        verbs: undoOrRedo([file], `--step=${step}`, `--file=${file.path}`),
      })),
      ...uncovered.map(({ path, reason }): Row => ({
        label: path,
        description: reason,
        icon: "warning",
        tone: "warning",
      })),
    ],
  });

  const rewind = async (turn: number, later: HistoryTurn[]): Promise<void> => {
    const files = later.flatMap(({ steps }) => steps.flatMap((step) => step.files)).filter(({ undone }) => !undone);
    const detail = [...new Set(files.map(({ path }) => path))].slice(0, LISTED_FILES).join("\n") || "No file changes.";
    if (await kit.confirm(`Take the files and the conversation back to before turn ${turn}?`, detail))
      await kit.perform("undo", `--turn=${turn}`, "--rewind");
  };

  const turnRow = (session: Session, { turn, prompt, at, rewound, steps }: HistoryTurn, all: HistoryTurn[]): Row => {
    const files = steps.flatMap((step) => step.files);
    const paths = new Set(files.map(({ path }) => path));
    const state = rewound ? "rewound" : isUndone(files) ? "undone" : kit.count(paths.size, "file");
    return {
      id: `${session.thread.id} ${turn}`,
      label: `${turn}. ${prompt}`,
      description: `${state} · ${kit.when(at)}`,
      icon: steps.length ? "git-commit" : "comment",
      tone: rewound || isUndone(files) ? "muted" : undefined,
      expanded: turn === all.at(-1)?.turn,
      verbs: {
        ...undoOrRedo(files, `--turn=${turn}`),
        restore: !rewound && paths.size > 0 && (() => review.perform(session, { verb: "restore", turn, onward: true })),
        rewind:
          !rewound &&
          (() =>
            rewind(
              turn,
              all.filter((each) => each.turn >= turn),
            )),
      },
      children: steps.map((step) => stepRow(session, turn, step)),
    };
  };

  const view = kit.tree(async (workspace) => {
    const session = await ui.session();
    const turns = (await workspace.get(CHANGES)).history(session.thread);
    const rows = turns
      .slice(-LISTED_TURNS)
      .map((turn) => turnRow(session, turn, turns))
      .reverse();
    if (turns.length > LISTED_TURNS) return { rows, message: `The newest ${LISTED_TURNS} turns. /rewind lists all.` };
    return { rows, message: rows.length ? undefined : "The open thread has no turns yet." };
  });
  context.bind(EDITOR_VIEWS, "history", view);
  context.bind(EDITOR_ACTIONS, "rewind", () => kit.reveal("history"));
}
