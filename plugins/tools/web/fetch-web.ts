import { codeOf, inject, injectable, matchesHost, messageOf, SleepyError } from "#kernel/api";
import { HTTP, type Http } from "#kernel/contracts/http";
import type { Run } from "#kernel/contracts/runs";
import { type Effect, type Plan, POLICY, type Tool, type ToolInputs } from "#kernel/contracts/tools";
import { fetchPage, webAddress } from "./fetch-page.ts";

const effectsOf = ({ hostname }: URL): Effect[] => [{ kind: "network", host: hostname }];

type Input = ToolInputs["fetch_web"];

@injectable()
export class FetchWeb implements Tool<Input> {
  constructor(@inject(HTTP) private readonly http: Http) {}

  async prepare(input: Input, run: Run): Promise<Plan> {
    const { http } = this;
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
            const next = "To ask the user for approval, fetch that address with private: true.";
            throw new SleepyError({ code: "web.private", problem: messageOf(error), next });
          },
        );
      },
    };
  }
}
