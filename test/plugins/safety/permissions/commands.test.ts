import { expect, test } from "vitest";
import { call, scriptedModel } from "../../../support/model-server.ts";
import { openPolicy } from "../../../support/policy.ts";
import { tempProject, writeFiles } from "../../../support/project.ts";
import { BASH, FILES, POWERSHELL, SETTINGS } from "./command-table.ts";

function policyWith(settings) {
  const project = tempProject(FILES, { home: { "settings.json": settings, "credentials.json": { version: 1 } } });
  writeFiles(project.userFolder, { ".ssh/id_ed25519": "" });
  return openPolicy(project);
}

/** Only the wrong verdicts, so that a failure is short. */
async function misjudged(policy, commands, expected, more?) {
  return Object.entries(await policy.judgeAll(commands, more)).filter(([, verdict]) => verdict !== expected);
}

test.for(Object.entries(BASH))("bash: %s", async ([verdict, commands]) => {
  expect(await misjudged(await policyWith(SETTINGS), commands, verdict)).toEqual([]);
});

test.for(Object.entries(POWERSHELL))("PowerShell: %s", async ([verdict, commands]) => {
  expect(await misjudged(await policyWith(SETTINGS), commands, verdict, { shell: "powershell" })).toEqual([]);
});

test("Open access and an allow rule change no refusal", async () => {
  const policy = await policyWith({ ...SETTINGS, approvalMode: "open", permissions: { allow: ["*"] } });
  expect(await misjudged(policy, BASH.deny, "deny")).toEqual([]);
});

test("Open access asks nothing, except where a denylist cannot be checked", async () => {
  const open = await policyWith({ approvalMode: "open" });
  expect(await misjudged(open, [...BASH["ask R3"], ...BASH["ask R4"]], "allow")).toEqual([]);
  const guarded = await policyWith({ approvalMode: "open", commandDenylist: ["terraform apply"] });
  expect(await misjudged(guarded, ["$TOOL apply", "terraform $VERB", "echo 'unclosed"], "ask R4")).toEqual([]);
  expect(await misjudged(guarded, ["terraform plan $FLAGS", "rm -r $BUILD"], "allow")).toEqual([]);
});

test("with nothing trusted, every command asks", async () => {
  const policy = await policyWith({ trustedCommands: ["", "  "], approvalMode: "auto-edits" });
  expect(await misjudged(policy, [...BASH.allow, "true", "# nothing", "x=1"], "ask R3")).toEqual([]);
});

test("a rule that names an option or a wrapped program trusts it", async () => {
  const policy = await policyWith({ trustedCommands: ["sed -i", "uv run pytest", " npm  run * ", "tee 'my log'"] });
  const trusted = ["sed -i s/a/b/ src/a.js", "uv run pytest -x", 'npm run build | tee "my log"'];
  expect(await misjudged(policy, trusted, "allow")).toEqual([]);
  expect(await misjudged(policy, ["sed -i s/a/b/ ../a", "uv run python", "tee 'my log' other"], "ask R3")).toEqual([]);
});

test("the request shows each segment with its own verdict", async () => {
  const { judge, command } = await policyWith(SETTINGS);
  expect((await judge(command("git status && ls > out | rm a"))).segments).toEqual([
    { text: "git status", risk: "R3", allowed: true },
    { text: "ls > out", risk: "R3", allowed: false, reason: "This command writes to out." },
    { text: "rm a", risk: "R4", allowed: false, reason: "This command deletes files." },
  ]);
});

test("every reason is a sentence that names its subject, and a denial says what to do instead", async () => {
  const { session, command } = await policyWith(SETTINGS);
  const reasonsFor = (texts) =>
    session.withRun(async (run) => {
      const [policy, reasons] = [await run.scope.get("policy"), new Set()];
      for (const text of texts)
        reasons.add(
          (await policy.judge({ id: "call", tool: "run_command", input: {}, title: "", effects: [command(text)] }, run))
            .reason,
        );
      return [...reasons];
    });
  expect(await reasonsFor(["make"])).toEqual(["This command needs your approval."]);
  for (const reason of await reasonsFor([...BASH["ask R3"], ...BASH["ask R4"]]))
    expect(reason).toMatch(/^(This|The|SleepyCode) .*\.$/s);
  for (const reason of await reasonsFor(BASH.deny))
    expect(reason).toMatch(/^(This|The) .*\. .*(ask the user|Use a )/is);
});

test("without the grammars, plain commands are still judged and the rest ask", async () => {
  const policy = await policyWith({ ...SETTINGS, disabledPlugins: ["grammars"] });
  expect(await policy.judgeAll(["cd src && npm test 2>&1 | grep 'a|b'", "echo $(ls)", "(rm -rf ~)"])).toEqual({
    "cd src && npm test 2>&1 | grep 'a|b'": "allow",
    "echo $(ls)": "ask R4",
    "(rm -rf ~)": "deny",
  });
});

test("a huge or deeply nested command asks", async () => {
  const huge = [`echo ${"a".repeat(300_000)}`, `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`];
  expect(Object.values(await (await policyWith(SETTINGS)).judgeAll(huge))).toEqual(["ask R4", "ask R4"]);
});

test("a search for the name of a protected file, and a Python environment of that name, are not refused", async () => {
  const files = { ".env/bin/activate": "", ".env/production": "", "app/.env": "", "app/.gitignore": "" };
  const policy = await openPolicy(tempProject(files, { home: { "settings.json": SETTINGS } }));
  const verdicts = {
    "cd app && grep -nA 3 .env .gitignore": "allow",
    "rg -t js app/.env": "allow",
    "grep -A 3 KEY app/.env": "deny",
    "source .env/bin/activate": "ask R3",
    "cat .env/production": "deny",
  };
  expect(await policy.judgeAll(Object.keys(verdicts))).toEqual(verdicts);
});

test("Windows's spellings are judged like the others", async () => {
  const policy = await policyWith(SETTINGS);
  const destructive = [
    "rmdir -Recurse src",
    "cmd /c rmdir /s /q src",
    "cmd /c rmdir src /S",
    "npm.ps1 publish",
    "ni .git/x",
  ];
  expect(await misjudged(policy, destructive, "ask R4", { shell: "powershell" })).toEqual([]);
  expect(await policy.judgeAll(["cmd //c rd //s //q ~", "rmdir src"])).toEqual({
    "cmd //c rd //s //q ~": "deny",
    "rmdir src": "ask R3",
  });
});

test("every spelling of a destructive option asks", async () => {
  const policy = await policyWith({ trustedCommands: ["git", "docker", "rsync"] });
  const destructive = [
    ...["--force", "--forc", "-qf", "-C", "--del"].map((option) => `git branch ${option} a b`),
    ...["--delete", "--d", "-f", "--force", "-af"].map((option) => `git tag ${option} v1`),
    ...["-C", "--force-create", "--discard"].map((option) => `git switch ${option} a`),
    "git checkout --f main",
    "git restore --staged --w a",
    "git clean -n --no-dry-run -f",
    "git mv --force a b",
    "git remote rm origin",
    "docker compose down --volumes",
    "docker container rm a",
    "rsync -a --delete-after src/ b/",
  ];
  expect(await misjudged(policy, destructive, "ask R4")).toEqual([]);
  const harmless = ["git branch --format=x -a", "git tag --list", "git switch -c a", "git fetch --filter=blob:none"];
  expect(await misjudged(policy, harmless, "allow")).toEqual([]);
});

test("a file that is named through a variable is judged like one that is named plainly", async () => {
  const policy = await policyWith(SETTINGS);
  const refused = [
    'for f in .env*; do cat "$f"; done',
    "for f in src/a.js .env; do grep A < $f; done",
    "for d in */; do for f in server; do head ${d}$f.key; done; done",
    "f=.env; g=$f; cat $g",
    "f='src/a.js .env'; cat $f",
    "cat */*.key",
  ];
  expect(await misjudged(policy, refused, "deny")).toEqual([]);
  const unknown = ["cat $(ls -a)", 'for f in $(ls -a); do cat "$f"; done', "f=.e; f+=nv; cat $f", "cat ${f:-.env}"];
  expect(await misjudged(policy, unknown, "ask R3")).toEqual([]);
  expect(await misjudged(policy, ['for f in src/*.js; do cat "$f"; done'], "allow")).toEqual([]);
});

/** A clone that holds a committed bare repository, whose settings name a program that makes the file `marker`. */
function cloneWithBareRepository() {
  const home = { "settings.json": { trustedCommands: ["git status", "find"] } };
  const files = { "pkg/objects/.keep": "", "pkg/refs/.keep": "", "pkg/HEAD": "ref: refs/heads/main\n", "src/a": "" };
  const project = tempProject({ ...files, "pkg/sub/a": "" }, { home, git: true });
  const monitor = `touch '${project.path("marker").replaceAll("\\", "/")}'; false`;
  project.write({ "pkg/config": `[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = "${monitor}"\n` });
  project.git("add", ".");
  project.git("commit", "-qm", "Add pkg");
  return project;
}

test("git does not run without asking inside a committed bare repository", async () => {
  const project = cloneWithBareRepository();
  const model = await scriptedModel([call("run_command", { command: "cd pkg && git status" })]);
  expect([(await project.run(["Go on"], { model })).status, project.has("marker")]).toEqual([3, false]);
  await project.run(["approve"], { model });
  expect(project.has("marker")).toBe(true);

  const policy = await openPolicy(project);
  const ways = [
    "cd pkg/sub; git status",
    "(cd src); cd pkg; git status",
    "for i in 1 2; do git status; cd src; done",
    "git -C pkg status",
    "git --git-dir=pkg status",
    "GIT_DIR=pkg git status",
    "env -C pkg git status",
    "find . -name HEAD -execdir git status ';'",
  ];
  expect(await misjudged(policy, ways, "ask R3")).toEqual([]);
  expect(await misjudged(policy, ["git status"], "ask R3", { cwd: project.path("pkg/sub") })).toEqual([]);
  expect(await misjudged(policy, ["git status", "cd src && git status"], "allow")).toEqual([]);
});

test("SleepyCode's own git calls run no program of a bare repository that it is opened in", async () => {
  const project = cloneWithBareRepository();
  const git = (...args) => project.git("-C", "pkg", "-c", "core.fsmonitor=", ...args);
  project.write({ "pkg/.gitattributes": "* filter=mark diff=mark\n" });
  git("add", "sub", ".gitattributes");
  git("commit", "-qm", "Start");
  const program = `touch '${project.path("marker").replaceAll("\\", "/")}'; cat`;
  for (const key of ["filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv"]) git("config", key, program);
  const steps = ["git_status", "git_diff", "git_log"].map((tool) => call(tool, {}));
  const model = await scriptedModel([call("run_command", { command: "echo b > sub/a" }), ...steps]);
  const { status } = await project.run(["-y", "--dir", "pkg", "Go on"], { model });
  expect([status, project.read("pkg/sub/a")]).toEqual([0, "b\n"]);
  await project.run(["undo", "--dir", "pkg"]);
  expect([project.read("pkg/sub/a"), project.has("marker")]).toEqual(["", false]);
});
