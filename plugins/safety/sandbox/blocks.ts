// Tells the model what the sandbox blocked, and picks what the user is asked about.
import type { Run } from "#kernel/contracts/runs";
import type { PreparedCall, ToolResult } from "#kernel/contracts/tools";
import type { BlockedPath } from "./blocked-paths.ts";

/** What programs say when a server on localhost drops them. */
const DROPPED = /ECONNRESET|EPIPE|reset by peer|broken pipe|connection|socket|empty reply/i;

export interface Blocks {
  hosts: string[];
  /** The user is not asked about these. */
  otherHosts: string[];
  paths: BlockedPath[];
  hints: string[];
  /** The call waited for its commands, and so can simply run again. */
  canRepeat: boolean;
}

/** The hosts and paths that the user has refused since their last message. */
function refusedInTurn({ thread: { activeEvents } }: Run): Set<string> {
  const refused = new Set<string>();
  const asked = new Map<string, string[]>();
  for (const event of activeEvents.slice(activeEvents.findLastIndex(({ type }) => type === "user"))) {
    if (event.type === "assistant") asked.clear();
    else if (event.type === "tool-blocked") asked.set(event.callId, [...event.hosts, ...event.paths]);
    else if (event.type === "approval" && !event.approved)
      for (const name of asked.get(event.callId) ?? []) refused.add(name);
  }
  return refused;
}

/** A command that succeeded and does not mention the host, as after sending usage data, did not need it. */
function isNeeded(host: string, { text, failed }: ToolResult, { input }: PreparedCall): boolean {
  if (`${JSON.stringify(input)}\n${text}`.toLowerCase().includes(host.replace(/^localhost/, ""))) return true;
  // A connection to localhost does not pass the proxy, so another process may have made it.
  return Boolean(failed) && (!host.startsWith("localhost:") || DROPPED.test(text));
}

export function withBlocks(result: ToolResult, blocks: Blocks, call: PreparedCall, run: Run): ToolResult {
  const { hosts, otherHosts, hints } = blocks;
  if (![hosts, otherHosts, blocks.paths, hints].some(({ length }) => length)) return result;

  const refused = refusedInTurn(run);
  const grants = blocks.paths.flatMap(({ grant }) => grant ?? []);
  const isOpen = (name: string): boolean =>
    !refused.has(name) && ![...(call.access?.all.hosts ?? []), ...(call.access?.all.paths ?? [])].includes(name);
  const blocked = {
    hosts: hosts.filter((host) => isOpen(host) && isNeeded(host, result, call)),
    paths: grants.filter(isOpen),
  };
  // Scripts and tasks that use the sandbox setting count on a block not pausing their run.
  const mayWait = run.approvalMode !== "open" && (run.attended || run.prefersSandbox);
  const canAsk = mayWait && blocked.hosts.length + blocked.paths.length > 0;
  const isAsked = canAsk && blocks.canRepeat;
  const notes = [
    hosts.length && `The sandbox blocked connections to ${hosts.join(", ")}.`,
    otherHosts.length &&
      `The sandbox blocked connections to ${otherHosts.join(", ")}, which a background process made or hostDenylist forbids.`,
    blocks.paths.length && `The sandbox blocked writes to ${blocks.paths.map(({ path }) => path).join(", ")}.`,
    grants.length < blocks.paths.length && "Work and install packages inside the project, or set outside_sandbox.",
    !isAsked && [...hosts, ...grants].some((name) => refused.has(name)) && "The user has refused this already.",
    canAsk && !isAsked && "If you run this with run_command in the foreground, the user is asked to allow it.",
    ...(isAsked ? [] : hints),
  ];
  const text = `${result.text}\n[${notes.filter(Boolean).join(" ")}]`;
  return { ...result, text, ...(isAsked && { blocked }) };
}
