import { Ajv, type Options } from "ajv";
import type { JsonSchema } from "../contracts/problems.ts";
import type { Check } from "./validation.ts";

/** Lenient, because plugins and MCP servers write schemas in several dialects, with keywords of their own. */
export const AJV_OPTIONS: Options = {
  allErrors: true,
  strict: false,
  validateFormats: false,
  validateSchema: false,
  logger: false,
};

// An instance for each schema, since Ajv keeps all that it compiles and refuses a repeated $id.
export function compile(schema: JsonSchema): Check {
  return new Ajv({ ...AJV_OPTIONS, meta: false, code: { optimize: false } }).compile(schema);
}
