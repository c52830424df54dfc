import { inject, injectable, type PluginContext } from "#kernel/api";
import { CHANGES, type HistoryStep, type HistoryTurn } from "#kernel/contracts/changes";
import {
  EDITOR_ACTIONS,
  EDITOR_REVIEW,
  EDITOR_UI,
  EDITOR_VIEWS,
  type EditorReview,
  type EditorUi,
  type Tree,
} from "#kernel/contracts/editor";
import { EDITOR_KIT, type EditorKit, type Row, type Rows } from "#kernel/contracts/editor-kit";
import { pathLabel, withMovesOnce } from "#kernel/contracts/moves";
import type { Session } from "#kernel/contracts/sessions";

type Files = HistoryStep["files"];

const LISTED_TURNS = 200;
const LISTED_FILES = 100;
const isUndone = (files: Files): boolean => files.length > 0 && files.every(({ undone }) => undone);

@injectable()
class HistoryView {
  constructor(
    @inject(EDITOR_UI) private readonly ui: EditorUi,
    @inject(EDITOR_KIT) private readonly kit: EditorKit,
    @inject(EDITOR_REVIEW) private readonly review: EditorReview,
  ) {}

  tree(): Promise<Tree> {
    return this.kit.tree(() => this.rows()).tree();
  }

  show(): Promise<void> {
    return this.kit.reveal("history");
  }

  private async rows(): Promise<Rows> {
    const session = await this.ui.session();
    const turns = (await (await this.ui.workspace(session)).get(CHANGES)).history(session.thread);
    const rows = turns
      .slice(-LISTED_TURNS)
      .map((turn) => this.turnRow(session, turn, turns))
      .reverse();
    if (turns.length > LISTED_TURNS)
      return {
        rows,
        message: `Showing the newest ${LISTED_TURNS} turns. Type /rewind in the chat to see all of them.`,
      };
    return { rows, message: rows.length ? undefined : "The open thread has no turns yet." };
  }

  private turnRow(session: Session, { turn, prompt, at, rewound, steps }: HistoryTurn, all: HistoryTurn[]): Row {
    const files = steps.flatMap((step) => step.files);
    const paths = new Set(files.map(({ path }) => path));
    const state = rewound ? "rewound" : isUndone(files) ? "undone" : this.kit.count(paths.size, "file");
    return {
      id: `${session.thread.id} ${turn}`,
      label: `${turn}. ${prompt}`,
      description: `${state} · ${this.kit.when(at)}`,
      icon: steps.length ? "git-commit" : "comment",
      tone: rewound || isUndone(files) ? "muted" : undefined,
      expanded: turn === all.at(-1)?.turn,
      verbs: {
        ...this.undoOrRedo(files, `--turn=${turn}`),
        restore:
          !rewound && paths.size > 0 && (() => this.review.perform(session, { verb: "restore", turn, onward: true })),
        rewind:
          !rewound &&
          (() =>
            this.rewind(
              turn,
              all.filter((each) => each.turn >= turn),
            )),
      },
      children: steps.map((step) => this.stepRow(session, turn, step)),
    };
  }

  private stepRow(session: Session, turn: number, { step, title, files, uncovered }: HistoryStep): Row {
    return {
      id: String(step),
      label: title,
      description: isUndone(files) ? "undone" : this.kit.count(withMovesOnce(files).length, "file"),
      icon: "debug-step-over",
      open: async () =>
        this.ui.showText(`Step ${step}.diff`, (await this.kit.read("diff", `--step=${step}`)).text ?? ""),
      verbs: this.undoOrRedo(files, `--step=${step}`),
      children: [
        ...withMovesOnce(files)
          .slice(0, LISTED_FILES)
          .map((file): Row => ({
            label: pathLabel(file),
            description: file.undone ? "undone" : file.kept ? "kept" : undefined,
            icon: "file",
            open: file.undone ? undefined : () => this.review.perform(session, { verb: "diff", turn, path: file.path }),
            verbs: this.undoOrRedo([file], `--step=${step}`, `--file=${file.path}`),
          })),
        ...uncovered.map(({ path, reason }): Row => ({
          label: path,
          description: reason,
          icon: "warning",
          tone: "warning",
        })),
      ],
    };
  }

  private undoOrRedo(files: Files, ...selection: string[]): Row["verbs"] {
    return {
      undo: files.some(({ undone }) => !undone) && (() => this.kit.perform("undo", ...selection)),
      redo: files.some(({ undone }) => undone) && (() => this.kit.perform("redo", ...selection)),
    };
  }

  private async rewind(turn: number, later: HistoryTurn[]): Promise<void> {
    const files = later.flatMap(({ steps }) => steps.flatMap((step) => step.files)).filter(({ undone }) => !undone);
    const detail =
      [...new Set(files.map(({ path }) => path))].slice(0, LISTED_FILES).join("\n") || "No files will change.";
    if (await this.kit.confirm(`Rewind the files and the conversation to before turn ${turn}?`, detail))
      await this.kit.perform("undo", `--turn=${turn}`, "--rewind");
  }
}

export function activate(context: PluginContext): void {
  const view = context.create(HistoryView);
  context.bind(EDITOR_VIEWS, "history", view);
  context.bind(EDITOR_ACTIONS, "rewind", () => view.show());
}
