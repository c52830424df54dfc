import type { Manifest, PluginModule } from "./contracts/kernel.ts";
import type { JsonSchema } from "./contracts/problems.ts";
import type { Precompiled } from "./util/validation.ts";

export type PointSpec = Omit<NonNullable<Manifest["points"]>[string], "schema"> & { schema: JsonSchema };

export interface KernelSchemas {
  manifest: JsonSchema;
  /** The extension points that the kernel itself opens. */
  points: Record<string, PointSpec>;
  /** What a JSON Schema itself must look like. */
  schema: JsonSchema;
  /** The kernel's own settings, by key. */
  settings: Record<string, JsonSchema>;
}

/** What the build hands the kernel: the built-in plugins, already validated. */
export interface Product {
  version: string;
  schemas: KernelSchemas;
  /** `folder` is relative to the product's root. */
  plugins: { manifest: Manifest; folder: string; load?: () => Promise<PluginModule> }[];
  /** The contributions of the built-in YAML files, by path from the product's root. */
  files: Record<string, Record<string, unknown>>;
  precompiled: Precompiled;
}
