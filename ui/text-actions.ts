import { type ComponentChildren, type Context, createContext, type FunctionComponent } from "preact";

interface Actions {
  FileLink?: FunctionComponent<{ path: string; line?: number; children: ComponentChildren }>;
  CodeButtons?: FunctionComponent<{ code: string }>;
}

/** What the reader can do with the paths and the code in Markdown. Without these, they are only text. */
export const TextActions: Context<Actions> = createContext<Actions>({});
