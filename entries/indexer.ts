import { setPriority } from "node:os";
import { join } from "node:path";
import { WasmGrammars } from "../plugins/grammars/wasm-grammars.ts";
import { serve } from "../plugins/index/indexer.ts";

const BELOW_NORMAL = 10;
const [root = "", folder = ""] = process.argv.slice(2);

try {
  setPriority(BELOW_NORMAL);
} catch {
  // It was started at a lower priority still, which it may not raise.
}
serve(root, folder, new WasmGrammars(join(__dirname, "grammars")));
