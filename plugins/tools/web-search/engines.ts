import { unescape } from "node:querystring";
import { parseHTML } from "linkedom/worker";
import type { SearchEngine, SearchHit } from "#kernel/contracts/web-search";

const KEY_ADVICE = "The API key was rejected. The user can set another key with /search-key.";
const JSON_ADVICE =
  'The server does not allow JSON results. Add "json" to search.formats in its settings.yml, and restart it.';

function pageOf(html: string): Document {
  return (parseHTML(html) as unknown as Window).document;
}

function textOf(html = ""): string {
  return pageOf(`<p>${html}</p>`).documentElement.textContent;
}

function withQuery(address: string, query: Record<string, string>): URL {
  const url = new URL(address);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url;
}

async function accepted(request: Promise<Response>, whenRefused: string): Promise<Response> {
  const response = await request;
  if (response.ok) return response;
  // Brave answers a wrong key with 422, and Serper an empty account with 400.
  const body = await response.text();
  const said = /"(?:detail|message)":\s*"([^"]{1,200})"/.exec(body)?.[1];
  if (response.status === 429) throw new Error("The rate limit was reached.");
  if ([401, 403].includes(response.status) || body.includes("SUBSCRIPTION_TOKEN_INVALID")) throw new Error(whenRefused);
  throw new Error(`The server returned HTTP ${response.status}${said ? `: ${said}` : "."}`);
}

const searxng: SearchEngine = {
  address: (settings) => settings.get("searxngUrl")?.trim(),
  async search({ query, address, fetch }) {
    const url = withQuery(address.replace(/(\/search)?\/*$/, "/search"), { q: query, format: "json" });
    // fetch refuses a password in the address, with an error that repeats it.
    const login = url.username && Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64");
    url.username = url.password = "";
    const request = fetch(url, { headers: login ? { authorization: `Basic ${login}` } : {} });
    const { results = [], unresponsive_engines: silent = [] } = (await (
      await accepted(request, JSON_ADVICE)
    ).json()) as {
      results?: (SearchHit & { content?: string })[];
      unresponsive_engines?: string[][];
    };
    if (!results.length && silent.length)
      throw new Error(`Its search engines did not respond: ${silent.map((each) => each.join(" ")).join(", ")}.`);
    return results.map((hit) => ({ title: hit.title, url: hit.url, snippet: hit.content }));
  },
};

const brave: SearchEngine = {
  address: (settings) => settings.get("braveSearchUrl"),
  async search({ query, count, address, key, fetch }) {
    const request = fetch(withQuery(address, { q: query, count: String(count) }), {
      headers: { accept: "application/json", "x-subscription-token": key },
    });
    const { web } = (await (await accepted(request, KEY_ADVICE)).json()) as {
      web?: { results?: (SearchHit & { description?: string })[] };
    };
    return (web?.results ?? []).map(({ title, url, description }) => ({
      title: textOf(title),
      url,
      snippet: textOf(description),
    }));
  },
};

const serper: SearchEngine = {
  address: (settings) => settings.get("serperUrl"),
  async search({ query, count, address, key, fetch }) {
    const headers = { "content-type": "application/json", "x-api-key": key };
    const request = fetch(address, { method: "POST", headers, body: JSON.stringify({ q: query, num: count }) });
    const { organic = [] } = (await (await accepted(request, KEY_ADVICE)).json()) as {
      organic?: { title: string; link: string; snippet?: string }[];
    };
    return organic.map(({ title, link, snippet }) => ({ title, url: link, snippet }));
  },
};

const duckduckgo: SearchEngine = {
  address: (settings) => settings.get("duckDuckGoUrl"),
  async search({ query, address, fetch }) {
    const robot = "The server asked for a CAPTCHA. Try again later, or set up another search engine.";
    const request = fetch(address, {
      method: "POST",
      body: new URLSearchParams({ q: query }),
      headers: { "user-agent": "Mozilla/5.0" },
    });
    const response = await accepted(request, robot);
    const page = pageOf(await response.text());
    if (response.status === 202 || page.querySelector("#challenge-form")) throw new Error(robot);
    return [...page.querySelectorAll(".web-result:not(.result--ad)")].flatMap((result) => {
      const link = result.querySelector("a.result__a");
      if (!link) return [];
      const target = new URL(link.getAttribute("href") ?? "", address);
      const snippet = result.querySelector(".result__snippet")?.textContent.trim();
      return [{ title: link.textContent.trim(), url: target.searchParams.get("uddg") ?? target.href, snippet }];
    });
  },
};

export const ENGINES = { searxng, brave, serper, duckduckgo };
