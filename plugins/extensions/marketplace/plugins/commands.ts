import { didYouMean, formatProblem, fromParts, SleepyError, spelledOut } from "#kernel/api";
import type { CommandInput, CommandResult, ResultOf } from "#kernel/contracts/commands";
import type { Action, Problem } from "#kernel/contracts/problems";
import { ADD_HELP, type Added, type AddedMarketplaces } from "./added.ts";
import { type CatalogEntry, keywordsOf } from "./catalog.ts";

const MAX_DESCRIPTION = 100;
const MAX_SHOWN_PROBLEMS = 10;
const NONE_ADDED = "You have not added a marketplace.";
const SEARCH: Action = { label: "List the plugins", command: ["plugins", "search"] };

const clipped = (text: string): string =>
  text.length > MAX_DESCRIPTION ? `${text.slice(0, MAX_DESCRIPTION - 1).toWellFormed()}…` : text;

function problemLines(problems: Problem[]): string[] {
  const more = problems.length - MAX_SHOWN_PROBLEMS;
  const shown = problems.slice(0, MAX_SHOWN_PROBLEMS).map((problem) => spelledOut(formatProblem(problem)));
  return more > 0 ? [...shown, `There are ${more} more problems. Add --json to see them all.`] : shown;
}

function listing(added: Added[], unread: Problem[], heading: string[] = []): CommandResult {
  const items = added.map(({ name, marketplace: { source }, reading: { description, commit, entries } }) => ({
    name,
    description,
    source,
    commit,
    plugins: entries.length,
  }));
  const problems = [...unread, ...added.flatMap(({ reading }) => reading.problems)];
  if (!items.length && !problems.length) return { text: NONE_ADDED, json: { items, problems }, actions: [ADD_HELP] };
  const rows = items.map(({ name, plugins, source, commit }) => [
    name,
    `${plugins}`,
    source,
    commit?.slice(0, 12) ?? "",
  ]);
  const table = rows.length ? [{ headings: ["Marketplace", "Plugins", "Source", "Commit"], rows }] : [];
  return {
    ...fromParts(...heading, ...table, ...problemLines(problems)),
    json: { items, problems },
    actions: items.length ? [SEARCH] : [],
  };
}

export async function manageMarketplaces(added: AddedMarketplaces, input: CommandInput): Promise<CommandResult> {
  const { args, dialogs, workspace, signal } = input;
  const [action = "list", subject] = args;
  const needed = (what: string): string => {
    if (subject) return subject;
    throw new SleepyError({ code: "usage.arguments", problem: `"${action}" needs ${what}.`, actions: [ADD_HELP] });
  };
  const names = subject ? [subject] : undefined;
  switch (action.toLowerCase()) {
    case "add": {
      const source = needed("owner/repo, a git URL, a folder or the URL of a marketplace.json");
      dialogs.progress("Reading the marketplace");
      const marketplace = await added.add(source, workspace.root, signal);
      return listing([marketplace], [], [`Added the marketplace ${marketplace.name}.`]);
    }
    case "list": {
      const { items, problems } = await added.read({ names }, signal);
      return listing(items, problems);
    }
    case "refresh": {
      dialogs.progress("Reading the marketplaces");
      const { items, problems } = await added.read({ names, refresh: true }, signal);
      return { ...listing(items, problems), exitCode: problems.length ? 1 : 0 };
    }
    case "remove": {
      const name = needed("a marketplace's name");
      added.remove(name);
      return {
        text: `Removed the marketplace ${name}. Its plugins stay installed, but get no updates.`,
        json: { name },
      };
    }
    default:
      throw new SleepyError({
        code: "usage.arguments",
        problem: `"plugins marketplaces" cannot "${action}".${didYouMean(action, ["add", "list", "refresh", "remove"])}`,
        next: "Use add, list, refresh or remove.",
      });
  }
}

/** Zero unless the entry has every word. A word in the name counts for more. */
function scoreOf(entry: CatalogEntry, marketplace: string, words: string[]): number {
  const { name, description } = entry;
  const texts = [`${name}@${marketplace}`, description, ...keywordsOf(entry)];
  const [all, own] = [texts.join(" ").toLowerCase(), name.toLowerCase()];
  if (!words.every((word) => all.includes(word))) return 0;
  return 1 + words.filter((word) => own.includes(word)).length + Number(own === words.join("-"));
}

export async function searchPlugins(
  added: AddedMarketplaces,
  { args, signal }: CommandInput,
): Promise<ResultOf<"plugins search">> {
  const words = args.join(" ").toLowerCase().split(/\s+/).filter(Boolean);
  const { items: marketplaces, problems } = await added.read({}, signal);
  const items = marketplaces
    .flatMap(({ name, reading }) =>
      reading.entries.map((entry) => ({ entry, marketplace: name, score: scoreOf(entry, name, words) })),
    )
    .filter(({ score }) => score)
    .sort((a, b) => b.score - a.score)
    .map(({ entry: { name, description }, marketplace }) => ({
      name,
      marketplace,
      source: `${name}@${marketplace}`,
      description,
    }));
  const rows = items.map(({ source, description }) => [source, clipped(description)]);
  const isEmpty = !marketplaces.length && !problems.length;
  const [first] = items;
  const install =
    first && words.length ? [{ label: "Install the first", command: ["plugins", "install", first.source] }] : [];
  return {
    ...fromParts(first ? { rows } : isEmpty ? NONE_ADDED : "No plugin was found.", ...problemLines(problems)),
    json: { items, problems: [...problems, ...marketplaces.flatMap(({ reading }) => reading.problems)] },
    actions: isEmpty ? [ADD_HELP] : install,
  };
}
