import type { CodeSymbol } from "#kernel/contracts/code-index";
import type { SyntaxNode } from "#kernel/contracts/grammars";

export interface Outline {
  symbols: CodeSymbol[];
  imports: string[];
}

const MAX_SYMBOLS = 5000;
const MAX_DEPTH = 40;
const MAX_NAME = 200;

/** The grammars seldom use one name for two things, so one table serves them all. */
const DEFINITIONS: Record<string, string> = {
  function:
    "function_declaration generator_function_declaration function_signature function_definition function_item function_signature_item function_statement",
  method:
    "method_definition method_signature abstract_method_signature method_declaration constructor_declaration method_elem method singleton_method",
  class: "class_declaration abstract_class_declaration class_definition class_specifier class record_declaration",
  struct: "struct_item union_item struct_specifier union_specifier struct_declaration",
  interface: "interface_declaration annotation_type_declaration trait_item trait_declaration",
  enum: "enum_declaration enum_item enum_specifier",
  type: "type_alias_declaration type_item type_spec type_alias type_definition alias_declaration delegate_declaration",
  module: "internal_module module mod_item namespace_definition namespace_declaration",
  macro: "macro_definition preproc_def preproc_function_def",
  property: "property_declaration public_field_definition field_definition",
  variable: "variable_declarator const_item static_item const_spec var_spec assignment assignment_expression",
};
const KINDS = new Map(
  Object.entries(DEFINITIONS).flatMap(([kind, types]) => types.split(" ").map((type) => [type, kind])),
);
const HAS_MEMBERS = new Set(["class", "struct", "interface", "enum", "module", "type"]);
/** Definitions are sought only inside these. Leaving out the bodies of functions spares most of the tree. */
const WRAPPERS = new Set(
  `export_statement ambient_declaration lexical_declaration variable_declaration expression_statement statement_block
  class_body interface_body enum_body enum_body_declarations block decorated_definition if_statement else_clause
  try_statement declaration_list field_declaration_list template_declaration linkage_specification preproc_if
  preproc_ifdef preproc_else preproc_elif type_declaration const_declaration var_declaration var_spec_list
  interface_type import_spec_list body_statement singleton_class foreign_mod_item statement_list
  file_scoped_namespace_declaration ERROR`.split(/\s+/),
);
const IMPORTS = new Set(
  "import_statement import_from_statement import_declaration use_declaration preproc_include using_directive namespace_use_declaration".split(
    " ",
  ),
);
const QUOTED = /["'<]([^"'<>\s]+)["'>]/g;
const REQUIRED = /^require(?:_relative)?[( ]\s*["']([^"']+)["']/;
const FUNCTION_VALUE = /^(?:arrow_function|function_expression|generator_function|lambda)$/;

function importsIn(text: string): string[] {
  const quoted = [...text.matchAll(QUOTED)].map(([, name = ""]) => name);
  if (quoted.length) return quoted;
  const [, from, names = ""] = /^from\s+(\.+)\s+import\s+\(?([\w\s,]+)/.exec(text) ?? [];
  if (from) return names.split(",").flatMap((name) => /\w+/.exec(name)?.[0].replace(/^/, from) ?? []);
  const name = /^(?:(?:pub(?:\(\w+\))?|global|import|from|use|using|static)\s+)+(?:\w+\s*=\s*)?([\w.:\\]+)/.exec(text);
  return name?.[1] ? [name[1].replace(/(?<=\w)[.:\\]+$/, "")] : [];
}

/** C wraps a name in a declarator for each pointer, reference and parameter list. */
function declaredBy(node: SyntaxNode): { name: SyntaxNode; isFunction: boolean } | undefined {
  let [inner, isFunction] = [node.childForFieldName("declarator"), false];
  while (inner?.type.endsWith("declarator")) {
    isFunction ||= inner.type === "function_declarator";
    inner = inner.childForFieldName("declarator") ?? inner.lastNamedChild;
  }
  return inner ? { name: inner, isFunction } : undefined;
}

function nameOf(node: SyntaxNode): string | undefined {
  const name =
    node.childForFieldName("name") ??
    declaredBy(node)?.name ??
    node.childForFieldName("left") ??
    node.childForFieldName("property") ??
    (node.type === "function_statement" ? node.firstNamedChild : undefined);
  return name?.text;
}

class Outliner implements Outline {
  readonly symbols: CodeSymbol[] = [];
  readonly imports: string[] = [];

  walk(parent: SyntaxNode, holder: Pick<CodeSymbol, "name" | "kind"> | undefined, depth: number): void {
    if (depth > MAX_DEPTH) return;
    for (const node of parent.namedChildren) {
      if (!node || this.symbols.length >= MAX_SYMBOLS) continue;
      const { type } = node;
      const kind = KINDS.get(type);
      const source = type === "export_statement" ? node.childForFieldName("source") : undefined;
      if (source || IMPORTS.has(type)) this.imports.push(...importsIn((source ?? node).text));
      else if (kind) this.define(node, kind, holder, depth);
      else if (WRAPPERS.has(type)) this.walk(node, holder, depth + 1);
      else if (type === "call" || type === "call_expression") this.noteRequire(node);
      else if (type === "impl_item")
        this.walk(
          node,
          { name: /[\w:]+/.exec(node.childForFieldName("type")?.text ?? "")?.[0] ?? "", kind: "struct" },
          depth + 1,
        );
      else if (type === "declaration" || type === "field_declaration") {
        if (declaredBy(node)?.isFunction) this.define(node, "function", holder, depth);
        else if (node.childForFieldName("type")?.type.endsWith("_specifier")) this.walk(node, holder, depth + 1);
      }
    }
  }

  private noteRequire(node: SyntaxNode): boolean {
    const name = REQUIRED.exec(node.text)?.[1];
    return Boolean(name && this.imports.push(node.text.startsWith("require_relative") ? `./${name}` : name));
  }

  private define(node: SyntaxNode, listed: string, holder: Parameters<Outliner["walk"]>[1], depth: number): void {
    let kind = listed;
    if (node.type.endsWith("_specifier") && !node.childForFieldName("body")) return;
    if (kind === "variable" || kind === "property") {
      const value = node.childForFieldName("value") ?? node.childForFieldName("right");
      if (value?.type === "call_expression" && this.noteRequire(value)) return;
      if (FUNCTION_VALUE.test(value?.type ?? "")) kind = "function";
    }
    const written = nameOf(node)?.replace(/^(?:module\.)?exports\.|\.prototype(?=\.)/, "");
    if (!written || written.length > MAX_NAME || /^[[{("']|[\n,]|\w\[/.test(written)) {
      if (HAS_MEMBERS.has(kind)) this.walk(node, holder, depth + 1);
      return;
    }
    const [, owner, name = written] = (kind !== "module" && /^(.+)(?:::|\.)([^.:]+)$/.exec(written)) || [];
    if (owner && kind === "variable") return;
    const receiver = /(\w+)(?:\[.*\])?\)$/.exec(node.childForFieldName("receiver")?.text ?? "")?.[1];
    if (kind === "function" && (owner || (holder && holder.kind !== "module"))) kind = "method";
    const symbol: CodeSymbol = {
      name,
      kind,
      line: node.startPosition.row + 1,
      // A node that takes in its line break ends at the start of the next line.
      endLine: node.endPosition.row + (node.endPosition.column ? 1 : 0),
      container: owner ?? receiver ?? holder?.name,
    };
    this.symbols.push(symbol);
    if (HAS_MEMBERS.has(kind)) this.walk(node, symbol, depth + 1);
  }
}

export function outlineOf(root: SyntaxNode): Outline {
  const outliner = new Outliner();
  outliner.walk(root, undefined, 0);
  return { symbols: outliner.symbols, imports: [...new Set(outliner.imports)] };
}
