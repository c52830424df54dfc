import type { PluginContext } from "#kernel/api";
import { ATTACHMENT_KINDS, type AttachmentProvider, ATTACHMENTS } from "#kernel/contracts/attachments";

const engine = (): Promise<typeof import("./resolve.ts")> => import("./resolve.ts");

export function activate(context: PluginContext): void {
  const { scope } = context;
  context.provide(ATTACHMENTS, {
    kinds: async () => (await scope.contributions(ATTACHMENT_KINDS)).map(({ data }) => data),
    suggest: async (query, kind) => (await engine()).suggest(query, kind, scope),
    preview: async (ref) => (await engine()).materialOf(ref, scope),
    read: async (...args) => (await engine()).read(...args),
  });
  for (const name of ["file", "folder", "diff", "image"] as const) {
    const provider = async (): Promise<AttachmentProvider> => (await import("./kinds.ts")).KINDS[name];
    context.bind(ATTACHMENT_KINDS, name, {
      suggest: async (...args) => (await provider()).suggest?.(...args) ?? [],
      resolve: async (...args) => (await provider()).resolve(...args),
    });
  }
}
