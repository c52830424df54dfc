import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { HTTP } from "#kernel/contracts/http";
import { TOOLS } from "#kernel/contracts/tools";
import { fetchPage, webAddress } from "./fetch-page.ts";
import { fetchWeb } from "./fetch-web.ts";

export function activate(context: PluginContext): void {
  const http = context.get(HTTP);
  context.bind(TOOLS, "fetch_web", fetchWeb(http));
  context.bind(ATTACHMENT_KINDS, "url", {
    async resolve(value, { settings }, signal) {
      const url = webAddress(value);
      // The user named this host, but not the ones that it may send us to.
      const { text, images } = await fetchPage(url, {
        http,
        settings,
        signal,
        mayBePrivate: true,
        mayFollow: () => true,
      });
      return [{ label: url.href, text, image: images?.[0] }];
    },
  });
}
