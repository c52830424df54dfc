// SleepyAI as its public clients use it. A refresh token works once, and using it again ends the session.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { serviceDouble } from "../../../support/service.ts";

export const API_KEY = "sleepy-long-lived-key";
const CATALOG = [
  {
    id: "z",
    name: "Zeta",
    modelType: "chat-completion",
    inputPrice: 3,
    outputPrice: 15,
    cacheReadPrice: 0.3,
    contextWindow: 200_000,
  },
  {
    omniRouteModelId: "models/cheap",
    modelId: "other",
    name: "cheap",
    modelType: "anthropic-responses",
    input_price: "1",
    output_price: "2",
    context_length: "64000",
  },
  { id: "unpriced", name: "Alpha", modelType: "chat-completion" },
  { id: "painter", name: "Painter", modelType: "image", inputPrice: 0, outputPrice: 0 },
];
const USAGE = {
  tier: "pro",
  balanceUSD: 47.42,
  monthlyUsageUSD: "2.07",
  monthlyAllowanceUSD: 195,
  freeTokensToday: 40_000_000,
  freeTokenLimit: 500_000_000,
  limits: { rpmLimit: 200, limit24h: 40, limit5h: 0, creditUSD: 47.42 },
  usageByWindow: { cost24h: 10, cost5h: 1 },
};

/** Change `state` to change how it behaves. `strict` echoes `state` and checks PKCE. */
export async function sleepyDouble(options = {}) {
  const state = {
    catalog: CATALOG,
    usage: USAGE,
    life: 3600,
    polls: [],
    chatErrors: [],
    generation: 0,
    revoked: false,
    ...options,
  };
  const service = await serviceDouble(async ({ path, query, headers, body, res, json, events }) => {
    const issue = (life) => {
      const n = ++state.generation;
      json(200, {
        access_token: `access-token-${n}`,
        refresh_token: `refresh-token-${n}`,
        expires_in: life,
        ...(n === 1 && { email: "ada@example.invalid", tier: "pro" }),
      });
    };
    if (path.includes("/oauth/") && (body ?? query).client_id !== "sleepy-cli")
      return json(400, { error: "invalid_client" });
    switch (path) {
      case "/api/auth/oauth/authorize":
        state.challenge = query.code_challenge;
        return res
          .writeHead(302, {
            location: `${query.redirect_uri}?${state.callback ?? "code=good"}${state.strict ? `&state=${query.state}` : ""}`,
          })
          .end();
      case "/api/auth/oauth/token": {
        const proven =
          !state.strict || createHash("sha256").update(body.code_verifier).digest("base64url") === state.challenge;
        return body.code === "good" && proven ? issue(state.life) : json(400, { error: "invalid_grant" });
      }
      case "/api/auth/oauth/device":
        return json(200, {
          device_code: "device-secret",
          user_code: "ABCD-1234",
          verification_uri: `${service.url}/device`,
          interval: 1,
        });
      case "/api/auth/oauth/device/token":
        return state.polls.length ? json(400, { error: state.polls.shift() }) : issue(state.life);
      case "/api/auth/token/refresh":
        if (state.refreshStatus) return json(state.refreshStatus, { error: "down" });
        await sleep(state.refreshMs ?? 0);
        state.revoked ||= body.refresh_token !== `refresh-token-${state.generation}`;
        return state.revoked ? json(401, { error: "invalid token" }) : issue(3600);
    }
    const token = headers.authorization?.replace("Bearer ", "");
    if (token !== API_KEY && (state.revoked || token !== `access-token-${state.generation}` || token === state.expired))
      return json(401, { error: "Unauthorized" });
    if (path === "/api/v1/models") return state.oldRoute ? json(404, {}) : json(200, { data: state.catalog });
    if (path === "/api/models") return json(200, state.catalog);
    if (path === "/api/usage") return json(200, state.usage);
    if (state.chatErrors.length) return json(...state.chatErrors.shift());
    const usage = { prompt_tokens: 1000, completion_tokens: 100 };
    events([{ choices: [{ delta: { content: "Done." }, finish_reason: "stop" }], usage }]);
  });
  return { ...service, state, env: { SLEEPY_WEBSITE_URL: service.url } };
}
