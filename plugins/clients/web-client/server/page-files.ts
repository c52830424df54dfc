// The page and its code. They are the same for every user, and contain nothing of theirs.
import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { contentHash } from "#kernel/api";
import { notFound } from "./http.ts";

/** The page's own two files, and those that it shares with other pages, which have a hash in their names. */
const ASSET = /^\/assets\/((?:web-client|[a-z]+-[A-Z\d]{8})\.(js|css|ttf))$/;
const TYPES: Partial<Record<string, string>> = { js: "text/javascript", css: "text/css", ttf: "font/ttf" };

/**
 * A link from a notification has no token, and a browser cannot add one when it follows a link. So the page comes
 * with the status 401 too, and then uses the token that the browser has stored.
 */
export function sendPage(response: ServerResponse, hasToken: boolean): void {
  if (!hasToken) response.setHeader("www-authenticate", "Bearer");
  response.writeHead(hasToken ? 200 : 401, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>
<html lang="en"${hasToken ? " data-valid-token" : ""}>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<title>SleepyCode</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="assets/web-client.css">
<script type="module" src="assets/web-client.js"></script>
<noscript>This page needs JavaScript.</noscript>
</html>`);
}

export const isAsset = (path: string): boolean => ASSET.test(path);

export class Assets {
  private readonly loaded = new Map<string, { plain: Buffer; zipped: Buffer; etag: string }>();

  constructor(private readonly productRoot: string) {}

  async send(path: string, { headers }: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, name = "", ending = ""] = ASSET.exec(path) ?? [];
    let asset = this.loaded.get(name);
    if (!asset) {
      const plain = await readFile(join(this.productRoot, "webview", name)).catch(() => Promise.reject(notFound()));
      this.loaded.set(name, (asset = { plain, zipped: gzipSync(plain), etag: `W/"${contentHash(plain)}"` }));
    }
    const common = { etag: asset.etag, "cache-control": "no-cache", vary: "accept-encoding" };
    if (headers["if-none-match"] === asset.etag) return void response.writeHead(304, common).end();
    const zips = headers["accept-encoding"]?.includes("gzip");
    response
      .writeHead(200, { ...common, "content-type": TYPES[ending], ...(zips && { "content-encoding": "gzip" }) })
      .end(zips ? asset.zipped : asset.plain);
  }
}
