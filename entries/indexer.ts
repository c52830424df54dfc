import { setPriority } from "node:os";
import { join } from "node:path";
import { isMainThread } from "node:worker_threads";
import { WasmGrammars } from "../plugins/support/grammars/wasm-grammars.ts";
import { serve } from "../plugins/tools/index/indexer.ts";
import { serveOutlines } from "../plugins/tools/index/reading/parser-thread.ts";

const BELOW_NORMAL = 10;
const [root = "", folder = ""] = process.argv.slice(2);

if (isMainThread) {
  try {
    setPriority(BELOW_NORMAL);
  } catch {
    // It was started at a lower priority still, which it may not raise.
  }
  serve(root, folder, __filename);
} else serveOutlines(new WasmGrammars(join(__dirname, "grammars")));
