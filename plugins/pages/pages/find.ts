import { SleepyError } from "#kernel/api";
import type { Contribution, Workspace } from "#kernel/contracts/kernel";
import { type CommonActs, type Page, PAGE_LIST, type PageClient, type PageData } from "#kernel/contracts/pages";

export async function findPage(workspace: Workspace, name: string): Promise<Contribution<PageData, Page>> {
  const page = (await workspace.contributions(PAGE_LIST)).find((each) => each.name === name);
  if (page) return page;
  const owner = workspace
    .plugins()
    .find(({ manifest }) => manifest?.contributes?.[PAGE_LIST]?.some((each) => each.name === name));
  throw new SleepyError({
    code: "usage.unknown-page",
    problem: owner
      ? `This page is off, because the plugin ${owner.id} is ${owner.state}.`
      : `There is no page "${name}".`,
    actions:
      owner?.state === "disabled" ? [{ label: "Enable the plugin", command: ["plugins", "enable", owner.id] }] : [],
  });
}

export function findMethod<Method>(methods: Record<string, Method>, name: string): Method {
  if (Object.hasOwn(methods, name)) return methods[name] as Method;
  throw new SleepyError({
    code: "usage.unknown-page",
    problem: `This page cannot "${name}".`,
    next: "Close it, and open it again.",
  });
}

/** They need no workspace, so that the buttons of an error work too. */
export function commonActs(client: PageClient): CommonActs {
  return {
    openPage: (address) => client.openPage(address),
    openFile: ({ path, line }) => client.openFile(path, line),
    runAction: (action) => client.runAction(action),
    async openUrl(url) {
      // The address may be from a stranger, and other schemes can start programs.
      if (/^https?:\/\//i.test(url)) return client.openUrl(url);
      throw new SleepyError({
        code: "usage.bad-address",
        problem: `${url} is not a web address, so it was not opened.`,
      });
    },
  };
}
