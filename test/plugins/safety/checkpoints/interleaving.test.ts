// SEED and RUNS make a longer search of this.
import fs from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits, editsBetween, linesOf, mergeContents } from "../../../../plugins/safety/checkpoints/merge.ts";
import { tempProject } from "../../../support/project.ts";
import { agentIn, edit, numbered, sh, write } from "./agent.ts";

const seed = Number(process.env.SEED ?? 4);
const NAMES = ["a.txt", "b.txt", "dir/c.txt", "d.txt"];
const change = (...kinds) =>
  fc.record({
    kind: fc.constantFrom(...kinds),
    file: fc.constantFrom(...NAMES),
    other: fc.constantFrom(...NAMES),
    at: fc.nat(30),
  });
const action = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      turn: fc.array(change("edit", "edit", "create", "append", "drop", "remove", "move", "commit"), {
        minLength: 1,
        maxLength: 3,
      }),
    }),
  },
  { weight: 4, arbitrary: fc.record({ user: change("insert", "insert", "replace", "drop") }) },
  {
    weight: 3,
    arbitrary: fc.record({
      undo: change("turn", "turn", "step", "earlier", "file", "hunk", "rewind"),
      andRedo: fc.boolean(),
    }),
  },
  { weight: 1, arbitrary: fc.record({ redo: fc.constant(true) }) },
);

/** Every line that anyone writes is unique, so its fate can be followed. */
async function play(git, actions) {
  const project = tempProject(
    Object.fromEntries(NAMES.slice(0, 3).map((name, n) => [name, numbered(12, `user ${n} first`)])),
    { git },
  );
  const agent = await agentIn(project);
  let count = 0;
  const lines = (name) => (project.has(name) ? linesOf(project.bytes(name)) : []);
  const tree = () => NAMES.map((name) => project.has(name) && project.read(name));
  const usersLines = () => new Set(NAMES.flatMap(lines).filter((line) => line.startsWith("user")));
  const removedByAgent = new Set();

  const agentStep = ({ kind, file, other, at }) => {
    const [present, fresh] = [lines(file), `agent ${++count}.`];
    const line = present[at % present.length];
    if (!project.has(file)) return write(file, `${fresh}\n`);
    if (kind === "edit" && line) return edit(file, line, `${fresh}\n`);
    if (kind === "drop" && line) return sh(`grep -vxF '${line.trim()}' ${file} > rest; cat rest > ${file}; rm rest`);
    if (kind === "remove") return sh(`rm ${file}`);
    if (kind === "move" && other !== file) return sh(`mkdir -p dir; mv ${file} ${other}`);
    return sh(`echo '${fresh}' >> ${file}${kind === "commit" && git ? "; git add -A; git commit -qm Agent" : ""}`);
  };
  const requestFor = async ({ kind, file, at }) => {
    if (kind === "hunk") return { path: file, hunk: (await agent.files({ path: file }))[0]?.hunks[0]?.id };
    const turns = agent.changes.history(agent.session.thread).length;
    return {
      turn: {},
      step: { step: "last" },
      earlier: { turn: 1 + (at % turns) },
      file: { path: file, turn: "all" },
      rewind: { rewind: true },
    }[kind];
  };
  const losingNothing = async (work, mayGo = new Set()) => {
    const before = usersLines();
    const report = await work().catch((error) => {
      expect(error.code).toMatch(/^(undo.nothing|usage.no-(turn|rewind))$/);
    });
    const after = usersLines();
    expect([...before].filter((line) => !after.has(line) && !mayGo.has(line))).toEqual([]);
    return report;
  };

  for (const { turn, user, undo, andRedo } of actions) {
    if (turn) {
      const [before, usersBefore] = [tree(), usersLines()];
      await agent.turn(...turn.map((each) => () => agentStep(each)));
      const after = tree();
      for (const line of usersBefore) if (!usersLines().has(line)) removedByAgent.add(line);
      if (String(before) === String(after)) continue;
      // Straight away, undo and redo are exact.
      await agent.undo({ confirm: async () => true });
      expect(tree()).toEqual(before);
      await agent.redo();
      expect(tree()).toEqual(after);
    } else if (user) {
      const present = lines(user.file);
      const added = user.kind === "drop" ? [] : [`user ${++count}.\n`];
      project.write({
        [user.file]: present
          .toSpliced(user.at % (present.length + 1), user.kind === "insert" ? 0 : 1, ...added)
          .join(""),
      });
    } else if (undo) {
      const before = tree();
      const request = { ...(await requestFor(undo)), confirm: async () => true };
      const report = await losingNothing(() => agent.undo(request));
      for (const { path } of report?.left ?? []) expect(tree()[NAMES.indexOf(path)]).toBe(before[NAMES.indexOf(path)]);
      if (!andRedo || !report?.restored.length) continue;
      await agent.redo();
      expect(tree()).toEqual(before);
    } else await losingNothing(() => agent.redo(), removedByAgent);
  }
  await agent.host.dispose();
  fs.rmSync(project.root, { recursive: true });
}

test(
  "interleaved agent edits, shell changes and user edits never lose a user's line over undo and redo",
  { timeout: 1_800_000 },
  async () => {
    const actions = fc.array(action, { minLength: 6, maxLength: 16, size: "max" });
    await fc.assert(fc.asyncProperty(fc.boolean(), actions, play), { seed, numRuns: Number(process.env.RUNS ?? 25) });
  },
);

const content = fc
  .array(fc.constantFrom("a\n", "b\n", "c\r\n", "\n", "\x99\xff\n", "end"))
  .map((parts) => Buffer.from(parts.join(""), "latin1"));

test("the edits between any two contents lead from one to the other, byte for byte", () => {
  fc.assert(
    fc.property(content, content, (from, to) => {
      expect(applyEdits(linesOf(from), editsBetween(linesOf(from), linesOf(to)))).toEqual(to);
      expect(mergeContents(from, to, to)).toEqual(to);
    }),
    { seed, numRuns: 500 },
  );
});

test("a merge keeps every line that either side added, or is refused", () => {
  fc.assert(
    fc.property(content, content, content, (base, one, other) => {
      const merged = mergeContents(base, one, other);
      const added = [one, other].flatMap(linesOf).filter((line) => !linesOf(base).includes(line));
      if (merged) expect(linesOf(merged)).toEqual(expect.arrayContaining(added));
    }),
    { seed, numRuns: 2000 },
  );
});
