import type { PluginContext } from "#kernel/api";
import { HOST, WORKSPACE } from "#kernel/contracts/kernel";
import { REDACTION } from "#kernel/contracts/redaction";
import { SECRETS } from "#kernel/contracts/secrets";
import { OUTPUT_FILTERS, TOOL_GUARDS } from "#kernel/contracts/tools";
import { CredentialFiles } from "./credential-files.ts";
import { refuseLoss } from "./guard.ts";
import { KnownSecrets } from "./known-secrets.ts";
import { finderOf, redact, redactingStream } from "./redact.ts";
import { redactedFile } from "./restore.ts";

export async function activate(context: PluginContext): Promise<void> {
  const secrets = await context.scope.find(SECRETS);
  const [{ env }, { root, configRoot }] = [context.get(HOST), context.get(WORKSPACE)];
  const known = new KnownSecrets(() => secrets?.known() ?? []);
  for (const [name, value = ""] of Object.entries(env)) known.addVariable(name, value);
  // A task's own copy of the project has no .env, but its commands can reach the user's.
  const files = new CredentialFiles([...new Set([root, configRoot])], known);
  const finder = finderOf(known);
  // The subfolders wait for the first call, so that they add nothing to a launch.
  files.readRoots();

  context.bind(OUTPUT_FILTERS, "secrets", (text) => redact(text, finder));
  context.bind(TOOL_GUARDS, "secrets", (call, run) => {
    // A guard is heard just before a call runs, which is the time to learn the secrets that the call can reach.
    files.readFor(call.effects);
    return Promise.resolve(refuseLoss(call, run, finder));
  });
  context.provide(REDACTION, {
    stream: () => redactingStream(finder),
    scan: () => files.readAll(),
    file(content, name) {
      files.readAll();
      return redactedFile(content, name, finder);
    },
  });
}
