// What an isolated clone costs in a repository of 20,000 files, against `git worktree add`, in turns.
import { tempProject } from "../support/project.ts";
import { median } from "./support.ts";

const [FILES, ROUNDS] = [20_000, Number(process.env.ROUNDS ?? 5)];
const cleanUps = [];
const files = Array.from({ length: FILES }, (_, n) => [`packages/p${n % 200}/part${n}.js`, `// ${n}\n`.repeat(100)]);
const project = tempProject(Object.fromEntries(files), { onEnd: (cleanUp) => cleanUps.unshift(cleanUp) });
for (const command of ["init -q", "config gc.auto 0", "add .", "commit -qm Start"]) project.git(...command.split(" "));
const worktrees = await (await project.open()).workspace.get("worktrees");

async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

for (const objects of ["loose", "packed"]) {
  if (objects === "packed") project.git("gc", "-q");
  const [plain, isolated] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    plain.push(await time(() => project.git("worktree", "add", "-q", "--detach", "../plain")));
    project.git("worktree", "remove", "../plain");
    isolated.push(await time(() => worktrees.create("job", { isolated: true })));
    await worktrees.remove("job");
  }
  const [theirs, ours] = [median(plain), median(isolated)];
  console.log(
    `${objects} objects: git worktree add ${theirs.toFixed(0)} ms, isolated clone ${ours.toFixed(0)} ms, ratio ${(ours / theirs).toFixed(2)}`,
  );
}
for (const cleanUp of cleanUps) await cleanUp();
