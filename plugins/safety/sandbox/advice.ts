import type { Run } from "#kernel/contracts/runs";

/** What the model is told about the sandbox. */
export function adviceFor({ settings }: Run): string {
  const listed = (key: "sandboxWritable" | "sandboxHosts"): string =>
    settings
      .get(key)
      .map((each) => `, ${each}`)
      .join("");
  return [
    `Commands run in a sandbox. They can write to the workspace, /tmp${listed("sandboxWritable")} and package caches, and can commit.`,
    `They can reach package registries${listed("sandboxHosts")} and servers that you start, which later commands and the browser reach too. Process ids are not those outside.`,
    "Install packages in the project, such as in a virtualenv. You are told when a host or path is blocked.",
    "The user's credentials and Docker are not available, so git push, gh and docker need outside_sandbox, which asks the user.",
  ].join(" ");
}
