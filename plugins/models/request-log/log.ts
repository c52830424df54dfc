import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { inject, injectable, loadAll, messageOf, recordOf } from "#kernel/api";
import { HOST, type Host, SCOPE, type Scope } from "#kernel/contracts/kernel";
import type { Complete } from "#kernel/contracts/models";
import type { Run } from "#kernel/contracts/runs";
import { SECRETS } from "#kernel/contracts/secrets";
import { OUTPUT_FILTERS } from "#kernel/contracts/tools";

const VERSION = 1;
const REMOVED = "[removed]";
const SECRET_VARIABLE = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
const SHORTEST_SECRET = 8;
const KEY_SHAPES =
  /\b(?:sk-|gh[pousr]_|github_pat_|xox[abp]-|AIza|AKIA|hf_)[\w-]{16,}|\beyJ[\w-]{8,}\.[\w-]+\.[\w-]+|(?<=\bBearer )[\w.~+/=-]{16,}|-----BEGIN [A-Z ]*PRIVATE KEY-----[^]*?(?:-----END [A-Z ]*-----|$)/g;

/** Headers, and so keys, never come this far. What is removed is what a prompt, a file or a reply may contain. */
@injectable()
export class RequestLogger {
  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(SCOPE) private readonly scope: Scope,
  ) {}

  wrap(next: Complete): Complete {
    const { host, scope } = this;
    return async (model, request, options) => {
      const { run } = options;
      const started = Date.now();
      const write = async (outcome: object): Promise<void> => {
        const entry = {
          version: VERSION,
          at: started,
          durationMs: Date.now() - started,
          thread: run?.thread.id,
          model: model.name,
          request,
          ...outcome,
        };
        try {
          const line = JSON.stringify(entry, await scrubber(host, scope, run));
          const folder = join(host.home, "logs");
          mkdirSync(folder, { recursive: true });
          appendFileSync(join(folder, `requests-${new Date(started).toISOString().slice(0, 10)}.jsonl`), `${line}\n`, {
            mode: 0o600,
          });
        } catch (error) {
          run?.log.append({
            type: "notice",
            level: "warning",
            text: `The request log cannot be written: ${messageOf(error)}`,
          });
        }
      };
      try {
        const reply = await next(model, request, options);
        await write({ reply });
        return reply;
      } catch (error) {
        await write({ error: recordOf(error) });
        throw error;
      }
    };
  }
}

async function scrubber(
  { env }: Host,
  scope: Scope,
  run: Run | undefined,
): Promise<(key: string, value: unknown) => unknown> {
  const secrets = [
    ...Object.entries(env).flatMap(([name, value = ""]) => (SECRET_VARIABLE.test(name) ? value : [])),
    ...((await scope.find(SECRETS))?.known() ?? []),
  ].filter(({ length }) => length >= SHORTEST_SECRET);
  const filters = run ? await loadAll(run.scope, OUTPUT_FILTERS) : [];
  return (key, value) => {
    if (key === "replay") return undefined;
    if (typeof value !== "string") return value;
    if (key === "base64") return `[${value.length} characters]`;
    const text = secrets.reduce((kept, secret) => kept.replaceAll(secret, REMOVED), value).replace(KEY_SHAPES, REMOVED);
    return run ? filters.reduce((kept, filter) => filter(kept, run), text) : text;
  };
}
