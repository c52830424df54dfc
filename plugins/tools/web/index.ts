import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS } from "#kernel/contracts/attachments";
import { TOOLS } from "#kernel/contracts/tools";
import { FetchWeb } from "./fetch-web.ts";
import { UrlAttachment } from "./url-attachment.ts";

export function activate(context: PluginContext): void {
  context.bind(TOOLS, "fetch_web", context.create(FetchWeb));
  context.bind(ATTACHMENT_KINDS, "url", context.create(UrlAttachment));
}
