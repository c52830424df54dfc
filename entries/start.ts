import { product } from "../generated/product.js";
import type { Host } from "../kernel/contracts/kernel.ts";
import { type HostOptions, startHost } from "../kernel/host.ts";

/** Starts the kernel with the built-in plugins. Every chunk of the bundle lies in the product's root. */
export function startProduct(options: Omit<HostOptions, "product" | "productRoot">): Promise<Host> {
  return startHost({ ...options, product, productRoot: __dirname });
}

const UNLOAD_MS = 5000;

/** For a program that is about to exit, which a plugin that hangs must not prevent. */
export function stopProduct(host: Host): Promise<unknown> {
  return Promise.race([host.dispose(), new Promise((resolve) => setTimeout(resolve, UNLOAD_MS))]);
}
