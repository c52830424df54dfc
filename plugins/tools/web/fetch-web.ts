import { codeOf, matchesHost, messageOf, SleepyError } from "#kernel/api";
import type { Http } from "#kernel/contracts/http";
import { type Effect, POLICY, type Tool, type ToolInputs } from "#kernel/contracts/tools";
import { fetchPage, webAddress } from "./fetch-page.ts";

const effectsOf = ({ hostname }: URL): Effect[] => [{ kind: "network", host: hostname }];

export function fetchWeb(http: Http): Tool<ToolInputs["fetch_web"]> {
  return {
    async prepare(input, run) {
      const { settings, scope } = run;
      const url = webAddress(input.url);
      const isPrivate = Boolean(input.private) || (await http.reach(url.hostname)) !== "public";
      return {
        title: `Fetch ${url.href}${isPrivate ? ", a private address" : ""}`,
        effects: effectsOf(url),
        alwaysAsk: isPrivate && !matchesHost(url.hostname, settings.get("trustedHosts")),
        async execute({ callId: id, signal }) {
          const mayFollow = async (next: URL): Promise<boolean> => {
            const call = {
              id,
              tool: "fetch_web",
              input: { url: next.href },
              title: `Fetch ${next.href}`,
              effects: effectsOf(next),
            };
            return (await (await scope.get(POLICY)).judge(call, run)).action === "allow";
          };
          return fetchPage(url, { http, settings, signal, raw: input.raw, mayBePrivate: isPrivate, mayFollow }).catch(
            (error: unknown) => {
              if (codeOf(error) !== "http.private-address") throw error;
              const next = "To ask the user, fetch that address with private: true.";
              throw new SleepyError({ code: "web.private", problem: messageOf(error), next });
            },
          );
        },
      };
    },
  };
}
