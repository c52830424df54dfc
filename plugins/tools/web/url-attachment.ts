import { inject, injectable } from "#kernel/api";
import type { Material } from "#kernel/contracts/attachments";
import { HTTP, type Http } from "#kernel/contracts/http";
import type { Scope } from "#kernel/contracts/kernel";
import { fetchPage, webAddress } from "./fetch-page.ts";

@injectable()
export class UrlAttachment {
  constructor(@inject(HTTP) private readonly http: Http) {}

  async resolve(value: string, { settings }: Scope, signal?: AbortSignal): Promise<Material[]> {
    const url = webAddress(value);
    // The user chose this host, but not the hosts that it may redirect to.
    const { text, images } = await fetchPage(url, {
      http: this.http,
      settings,
      signal,
      mayBePrivate: true,
      mayFollow: () => true,
    });
    return [{ label: url.href, text, image: images?.[0] }];
  }
}
