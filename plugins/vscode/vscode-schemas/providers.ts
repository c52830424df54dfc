// VS Code completes JSON from a schema by itself, but YAML only with an extension that most people lack.
import {
  CompletionItem,
  CompletionItemKind,
  Disposable,
  extensions,
  Hover,
  languages,
  MarkdownString,
  type Position,
  type TextDocument,
} from "vscode";
import type { EditorUi } from "#kernel/contracts/editor";
import type { Host } from "#kernel/contracts/kernel";
import { ITEM, type CursorContext, cursorContextAt } from "./outline.ts";
import { type Schema, schemaOfFile, schemasAt } from "./schema.ts";

const YAML = { scheme: "file", language: "yaml" };

function valuesOf(schemas: Schema[]): CompletionItem[] {
  const values = schemas.flatMap(
    (schema) => schema.enum ?? (schema.type === "boolean" ? [true, false] : [schema.const ?? []].flat()),
  );
  return [...new Set(values.map(String))].map((value) => new CompletionItem(value, CompletionItemKind.EnumMember));
}

function completionsAt(root: Schema, { path, key, siblings }: CursorContext): CompletionItem[] {
  if (key) return valuesOf([...schemasAt(root, [...path, key]), ...schemasAt(root, [...path, key, ITEM])]);
  const here = schemasAt(root, path);
  const properties = new Map(here.flatMap((schema) => Object.entries(schema.properties ?? {})));
  const keys = [...properties]
    .filter(([name]) => !siblings.includes(name))
    .map(([name, { description }]) =>
      Object.assign(new CompletionItem(name, CompletionItemKind.Property), {
        insertText: `${name}: `,
        documentation: description,
        command: valuesOf(schemasAt(root, [...path, name])).length
          ? { command: "editor.action.triggerSuggest", title: "" }
          : undefined,
      }),
    );
  return [...keys, ...(path.at(-1) === ITEM ? valuesOf(here) : [])];
}

export function registerProviders(host: Host, ui: EditorUi): Disposable {
  const schemaOf = async ({ uri }: TextDocument): Promise<Schema | undefined> => {
    // That extension gets the same schemas from our manifest.
    if (extensions.getExtension("redhat.vscode-yaml") && uri.path.includes("/.sleepycode/")) return undefined;
    const workspace = await ui.workspace().catch(() => undefined);
    return workspace && schemaOfFile(uri.fsPath, host, workspace);
  };
  const contextOf = (document: TextDocument, { line, character }: Position): CursorContext =>
    cursorContextAt(
      document
        .getText()
        .split(/\r?\n/)
        .map((text, row) => (row === line ? text.slice(0, character) : text)),
      line,
    );
  return Disposable.from(
    languages.registerCompletionItemProvider(YAML, {
      async provideCompletionItems(document, position) {
        const schema = await schemaOf(document);
        return schema && completionsAt(schema, contextOf(document, position));
      },
    }),
    languages.registerHoverProvider(YAML, {
      async provideHover(document, position) {
        const [schema, line] = [await schemaOf(document), document.lineAt(position)];
        const { path, key } = contextOf(document, line.range.end);
        if (!schema || !key || position.character > line.text.indexOf(":")) return undefined;
        const description = schemasAt(schema, [...path, key]).find((each) => each.description)?.description;
        return description ? new Hover(new MarkdownString().appendText(description)) : undefined;
      },
    }),
  );
}
