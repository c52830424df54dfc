import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO } from "./support/project.ts";
import { publicNames } from "./support/public-names.ts";

const RELEASES = join(import.meta.dirname, "fixtures/names");
/** Errors whose cause no longer fails: a worktree whose folder is gone can be merged. */
const NO_LONGER_ERRORS = ["errorCodes: worktree.missing"];

test.each(fs.readdirSync(RELEASES))("no command, flag, setting, plugin id or export of %s has disappeared", (file) => {
  const released = JSON.parse(fs.readFileSync(join(RELEASES, file), "utf8"));
  const present = publicNames(REPO);
  expect(Object.keys(released).filter((kind) => !released[kind].length)).toEqual([]);
  const missing = Object.entries(released).flatMap(([kind, names]) =>
    names.filter((name) => !present[kind].includes(name)).map((name) => `${kind}: ${name}`),
  );
  expect(missing).toEqual(NO_LONGER_ERRORS);
});
