export { matchesWildcard } from "../kernel/util/names.ts";
