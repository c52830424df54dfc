import type { EditorActionData } from "./generated/editor-action.ts";
import type { EditorViewData } from "./generated/editor-view.ts";
import type { Point, Token } from "./tokens.ts";

export type { EditorActionData, EditorViewData };

/** Gets the arguments that VS Code passes, such as the address of the file that was clicked. */
export type EditorAction = (...args: unknown[]) => unknown;

/** Tells the agent's saves from the user's, which VS Code reports alike. */
export interface AgentSaves {
  includes(absolute: string): boolean;
}

export const EDITOR_ACTIONS: Point<EditorActionData, EditorAction> = "editorActions";
export const EDITOR_VIEWS: Point<EditorViewData> = "editorViews";
export const AGENT_SAVES: Token<AgentSaves> = "agent-saves";
