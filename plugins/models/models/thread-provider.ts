// A thread's history goes to another provider only when the user chooses that for the thread.
import { codeOf, SleepyError } from "#kernel/api";
import { AGENTS } from "#kernel/contracts/agents";
import type { EventOf, ThreadEvent } from "#kernel/contracts/events";
import { isTier, type Model } from "#kernel/contracts/models";
import type { Run } from "#kernel/contracts/runs";
import { EDITOR_ONLY, onlyInEditor } from "./editor-models.ts";

type Start = EventOf<"run-start">;

/** A run, or a session between its runs. A thread with no message has no log, so only `picked` has its model. */
export type InThread = Pick<Run, "thread" | "scope"> & { agent: { name: unknown }; parent?: Run; picked?: string };

const providerOf = (name: string): string => name.slice(0, name.indexOf("/"));
const placeOf = (name: string, server: string | undefined): string =>
  server ? `${providerOf(name)} at ${server}` : providerOf(name);

/** Local servers often change their port. */
function serves({ info, server = "" }: Model, start: Start): boolean {
  const hostOf = (address: string): string => address.replace(/:\d+$/, "");
  return info.provider === providerOf(start.model) && (!start.server || hostOf(start.server) === hostOf(server));
}

/** A tier names no provider, so picking one does not count. */
function pickedModel(event: ThreadEvent): string | undefined {
  const name = event.type === "choices" && event.picked?.includes("model") && event.values.model;
  return typeof name === "string" && !isTier(name) ? name : undefined;
}

/** The `model` setting as a run has it. */
interface Wanted {
  name: string | undefined;
  /** It comes from the thread, an agent or a command. */
  isOwn: boolean;
  /** The command line names the model. */
  isFlagged: boolean;
}

function isChosen(model: Model, last: Start, { thread }: InThread, { isOwn, isFlagged, ...wanted }: Wanted): boolean {
  const name = wanted.name?.trim() ?? "";
  // "openai/gpt-5" still means OpenAI when its key is gone and a gateway would take the name.
  if (name === last.model && name !== model.name) return false;
  const wasPicked = thread.events.some((event) => event.seq > last.seq && pickedModel(event) !== undefined);
  // A name from the thread, an agent or a command is a choice, unless it is the old name and leads elsewhere now.
  const isNewName = isOwn && !`/${last.model}`.endsWith(`/${name}`);
  return wasPicked || (!isTier(name) && (isFlagged || isNewName));
}

/** Whether that run's model was its agent's or its command's, after which the thread goes back to its own. */
async function hadOwnModel(last: Start, { thread, scope, agent }: InThread): Promise<boolean> {
  const opening = thread.events.findLast((event) => event.type === "user" && !event.steer && event.seq < last.seq);
  if (opening?.type === "user" && opening.using?.model) return true;
  if (last.agent === agent.name) return false;
  const earlier = await (await scope.get(AGENTS)).get(last.agent).catch(() => undefined);
  return earlier?.model !== undefined;
}

/** The model whose provider a tier belongs to: the thread's own, or for a new subagent its parent's. */
export async function modelBehindTier(place: InThread): Promise<string | undefined> {
  for (const event of place.thread.events.toReversed()) {
    const usedThreadModel =
      event.type === "run-start" && event.model.includes("/") && !(await hadOwnModel(event, place));
    const name = usedThreadModel ? event.model : pickedModel(event);
    if (name) return name;
  }
  return place.picked ?? place.parent?.thread.events.findLast((event) => event.type === "run-start")?.model;
}

/** The model for a run that names none: the configured one, unless that would move the thread without the user's choice. */
export async function modelForThread(
  place: InThread,
  open: (name?: string) => Promise<Model>,
  wanted: Wanted,
): Promise<Model> {
  const last = place.thread.events.findLast((event) => event.type === "run-start");
  const model = await open();
  if (!last?.model.includes("/")) return model;
  const [from, to] = [placeOf(last.model, last.server), placeOf(model.name, model.server)];
  const moved = (): Model =>
    Object.assign(model, { notice: `This thread now uses ${model.name}, so its history is sent to ${to}.` });
  if (serves(model, last)) return last.server && last.server !== model.server ? moved() : model;
  let lost = `This thread uses ${from}, which is no longer connected.`;
  let wayBack = "Connect the provider again";
  const earlier = await open(last.model).catch((error: unknown) => {
    if (codeOf(error) === EDITOR_ONLY) [lost, wayBack] = [onlyInEditor(last.model), "Continue the thread in that chat"];
    return undefined;
  });
  const isConnected = earlier !== undefined && serves(earlier, last);
  if (isChosen(model, last, place, wanted) || (isConnected && (await hadOwnModel(last, place)))) return moved();
  if (isConnected)
    return Object.assign(earlier, {
      isKept: true,
      notice: `This thread stays with ${earlier.name}. New threads use ${model.name}.`,
    });
  throw new SleepyError({
    code: "config.provider-changed",
    problem: `${lost} Nothing was sent to ${to}.`,
    next: `${wayBack}, or choose ${model.name} for this thread to send its history there.`,
    actions: [
      { label: "Choose a model", command: ["model"] },
      { label: "Move the thread", command: ["model", model.name] },
      { label: "Connect the provider", command: ["login"] },
    ],
  });
}
