// Random work by the agent and the user, with the rules of rules.ts checked after each step. soak.ts plays many more.
import { dirname } from "node:path";
import { afterAll, expect, test } from "vitest";
import { needsSandbox } from "../support/programs.ts";
import { CLI } from "../support/project.ts";
import { describe, sequenceOf } from "./actions.ts";
import { play } from "./play.ts";
import { removeTemplates } from "./world.ts";

/** Number 48 is the first in which a task's work is merged. */
const SEQUENCES = [...Array.from({ length: 20 }, (_, index) => index + 1), 48];

afterAll(removeTemplates);

test.runIf(process.platform !== "win32")(
  "nothing of the user's is lost, and nothing runs with more rights than were shown",
  { timeout: 600_000 },
  async () => {
    needsSandbox();
    const happened = new Set();
    for (const number of SEQUENCES) {
      const sequence = sequenceOf(number);
      const { broken, counts } = await play(dirname(CLI), sequence);
      expect(broken, `Sequence ${number}: ${describe(sequence)}`).toEqual([]);
      for (const what of Object.keys(counts)) happened.add(what);
    }
    // The rules hold trivially if the product refuses everything.
    expect([...happened]).toEqual(
      expect.arrayContaining(["undos", "merges", "kills", "answers: chat", "task runs: done", "task runs: waiting"]),
    );
  },
);
