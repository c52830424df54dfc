// A change replaces only the JSON values that it must, so the rest of the file keeps its bytes.
import { isUtf8 } from "node:buffer";
import { findNodeAtLocation, type Node, parseTree } from "jsonc-parser";
import { codeOf, contentHash, isRecord, SleepyError } from "#kernel/api";
import { type Cell, cellsIn, HOW_TO_EDIT, textOfCell } from "./cell-text.ts";
import { joined, outputLines } from "./outputs.ts";

const EMPTY = `${JSON.stringify({ cells: [], metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1)}\n`;
/** Cells have ids from nbformat 4.5 on. */
const FIRST_MINOR_WITH_IDS = 5;

type Fields = Record<string, unknown>;

interface StoredCell extends Required<Cell> {
  fields: Fields;
  node: Node;
}

function parsed(json: string): (Fields & { cells: Fields[] }) | undefined {
  try {
    const value: unknown = JSON.parse(json);
    const isNotebook = isRecord(value) && Array.isArray(value.cells) && value.cells.every(isRecord);
    return isNotebook ? (value as Fields & { cells: Fields[] }) : undefined;
  } catch {
    return undefined;
  }
}

const withoutBom = (utf8: Buffer): string => new TextDecoder().decode(utf8);
const linesOf = (source: string): string[] => source.match(/[^\n]*\n|[^\n]+/g) ?? [];
/** A blank line before the next header is not a change. */
const isSame = (cell: Cell, old: Cell): boolean =>
  cell.type === old.type && cell.source.trimEnd() === old.source.trimEnd();

export class Notebook {
  readonly howToEdit = HOW_TO_EDIT;
  private readonly cells: StoredCell[];
  private readonly unit: string;
  private readonly newline: string;

  private constructor(
    private readonly json: string,
    private readonly list: Node,
    private readonly root: Fields & { cells: Fields[] },
    private readonly name: string,
  ) {
    this.unit = /^\s*\{\r?\n([ \t]+)/.exec(json)?.[1] ?? "";
    this.newline = json.includes("\r\n") ? "\r\n" : "\n";
    this.cells = (list.children ?? []).map((node, index) => {
      const fields = root.cells[index] ?? {};
      const id = /^\S+$/.exec(joined(fields.id))?.[0] ?? String(index + 1);
      return { id, type: joined(fields.cell_type), source: joined(fields.source), fields, node };
    });
  }

  static parse(utf8: Buffer, name: string): Notebook | undefined {
    const root = isUtf8(utf8) && parsed(withoutBom(utf8));
    const json = utf8.toString();
    // A space in place of a BOM keeps the offsets right.
    const tree = root && parseTree(json.replace(/^\ufeff/, " "));
    const list = tree && findNodeAtLocation(tree, ["cells"]);
    return list ? new Notebook(json, list, root, name) : undefined;
  }

  static empty(name: string): Notebook | undefined {
    return Notebook.parse(Buffer.from(EMPTY), name);
  }

  text({ outputs = true } = {}): string {
    return this.cells.map((cell) => textOfCell(cell, outputs ? outputLines(cell.fields.outputs) : [])).join("");
  }

  /**
   * Makes a change in the first text that has what the model quoted: the cells alone, so that an output cannot make a quote
   * ambiguous, then the cells with their outputs, then the JSON, which has the metadata.
   */
  async change<Change extends { after: Buffer }>(
    attempt: (text: Buffer) => Promise<Change>,
  ): Promise<Change & { cells?: string }> {
    let absent: unknown;
    for (const outputs of [false, true]) {
      try {
        const changed = await attempt(Buffer.from(this.text({ outputs })));
        const { after, cells } = this.withCells(changed.after.toString());
        if (cells) return { ...changed, after, cells };
        throw this.unchanged("the edit changes no cell's text", "Outputs change only when the notebook is run.");
      } catch (error) {
        if (codeOf(error) !== "edit.not-found") throw error;
        absent = error;
      }
    }
    const changed = await attempt(Buffer.from(this.json)).catch(() => Promise.reject(absent));
    if (parsed(withoutBom(changed.after))) return changed;
    throw this.unchanged("the edit would leave its JSON invalid", HOW_TO_EDIT);
  }

  /** The file with the cells in `text`, and what happened to them in words. */
  withCells(text: string): { after: Buffer; cells: string } {
    const wanted = cellsIn(text, this.name);
    const left = new Set(this.cells);
    const take = (fits: (old: StoredCell) => boolean): StoredCell | undefined => {
      for (const old of left) if (fits(old) && left.delete(old)) return old;
      return undefined;
    };
    // A new cell may repeat an id, which then stays with the cell that has not changed.
    const same = wanted.map((cell) => take((old) => old.id === cell.id && isSame(cell, old)));
    const [changed, added]: [string[], string[]] = [[], []];
    const pieces = wanted.map((cell, index) => {
      const kept = same[index];
      if (kept) return this.rawOf(kept.node);
      const old = take(({ id }) => id === cell.id);
      // The id must be the same each time that the call is prepared, or an approval would no longer fit.
      const fresh = (): string => contentHash(this.json, String(index)).slice(0, 8);
      const id = old ? old.fields.id : Number(this.root.nbformat_minor) >= FIRST_MINOR_WITH_IDS ? fresh() : undefined;
      (old ? changed : added).push(joined(id) || String(index + 1));
      return old?.type === cell.type ? this.withSource(old, cell.source) : this.newCell(cell, id, old?.fields.metadata);
    });
    const isReordered = same.some((cell, index) => cell && cell !== this.cells[index]) && !added.length && !left.size;
    const report = [
      changed.length && `changed cell ${changed.join(", ")} (a changed cell has no outputs until it is run)`,
      added.length && `added cell ${added.join(", ")}`,
      left.size && `deleted cell ${[...left].map(({ id }) => id).join(", ")}`,
      isReordered && "moved cells",
    ].filter(Boolean);
    const { offset, length } = this.list;
    const json = this.json.slice(0, offset) + this.listOf(pieces) + this.json.slice(offset + length);
    return { after: Buffer.from(json), cells: report.length ? `${report.join("; ")}.` : "" };
  }

  private unchanged(because: string, next: string): SleepyError {
    return new SleepyError({ code: "edit.no-change", problem: `${this.name} is unchanged: ${because}.`, next });
  }

  private rawOf({ offset, length }: Node): string {
    return this.json.slice(offset, offset + length);
  }

  private lineBreak(depth: number): string {
    return this.unit && this.newline + this.unit.repeat(depth);
  }

  private format(value: unknown, depth: number): string {
    return JSON.stringify(value, null, this.unit).replaceAll("\n", this.lineBreak(depth));
  }

  private listOf(pieces: string[]): string {
    const inner = this.lineBreak(2);
    return pieces.length ? `[${inner}${pieces.join(`,${inner}`)}${this.lineBreak(1)}]` : "[]";
  }

  /** The outputs and the count belong to the old source. */
  private withSource({ node, fields }: StoredCell, text: string): string {
    const source = typeof fields.source === "string" ? text : linesOf(text);
    if (!("source" in fields)) return this.format({ ...fields, source }, 2);
    const values = new Map<unknown, unknown>([
      ["source", source],
      ["outputs", []],
      ["execution_count", null],
    ]);
    let [result, copied] = ["", node.offset];
    for (const { children: [key, value] = [] } of node.children ?? []) {
      if (!value || !values.has(key?.value)) continue;
      result += this.json.slice(copied, value.offset) + this.format(values.get(key?.value), 3);
      copied = value.offset + value.length;
    }
    return result + this.json.slice(copied, node.offset + node.length);
  }

  /** The keys are in Jupyter's order. */
  private newCell({ type, source }: Cell, id: unknown, metadata: unknown = {}): string {
    const [execution_count, outputs] = type === "code" ? [null, []] : [];
    return this.format(
      { cell_type: type, execution_count, id, metadata, outputs, source: linesOf(source.trimEnd()) },
      2,
    );
  }
}
