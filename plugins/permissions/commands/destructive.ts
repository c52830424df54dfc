// Commands of risk R4: what they do cannot be taken back, or leaves this machine.
import type { Word } from "../syntax/segments.ts";
import { isNamedBy, type Pattern, patternsOf, programOf } from "./patterns.ts";

const list = (rules: string): Pattern[] => patternsOf(rules.split(","));

const DISCARDS = "It discards work or history.";
const KINDS: [reason: string, patterns: Pattern[]][] = [
  [
    "It deletes files.",
    list(`rm, unlink, shred, truncate, rimraf, remove-item, ri, del, erase, rd, clear-content, find -delete,
      rmdir -r, rmdir -R, rmdir */s, rmdir * */s, rsync --delete,
      git rm -f, git rm --force, git clean, git worktree remove`),
  ],
  [
    DISCARDS,
    list(`git reset --hard, git checkout --, git checkout ., git checkout -f, git checkout --force, git checkout -B,
      git restore, git switch -f, git switch --force, git switch --discard-changes, git branch -D, git branch -d,
      git branch --delete, git branch -f, git branch -M, git tag -d, git stash drop, git stash clear, git reflog expire,
      git reflog delete, git update-ref, git filter-branch, git filter-repo, git prune, git gc --prune`),
  ],
  [
    "It publishes.",
    list(`git push, npm publish, npm unpublish, pnpm publish, yarn publish, yarn npm publish, bun publish, cargo publish,
      poetry publish, uv publish, twine upload, gem push, vsce publish, mvn deploy, dotnet nuget push, docker push,
      podman push, gh pr create, gh pr merge, gh issue create, gh release create, gh repo create, gh gist create`),
  ],
  [
    "It changes or destroys what is outside this folder.",
    list(`terraform apply, terraform destroy, tofu apply, tofu destroy, pulumi up, pulumi destroy, kubectl apply,
      kubectl delete, helm install, helm upgrade, helm uninstall, docker rm, docker rmi, docker * prune, docker volume rm,
      docker compose down -v, gh * delete, aws s3 rm, aws s3 rb, aws * delete-*, aws * terminate-*, dropdb, crontab -r,
      shutdown, reboot, halt, poweroff, stop-computer, restart-computer, pkill, killall, fdisk, parted, diskpart`),
  ],
  ["It runs with another user's rights.", list("sudo, doas, su, runas")],
  ["It changes git's configuration.", list("git config, git remote add, git remote set-url, git remote remove")],
  ["It could change SleepyCode's own rules, or answer for the user.", list("sleepycode")],
];

const HARMLESS = list(`git clean --dry-run, git config --get, git config --get-all, git config --get-regexp,
  git config --list, git config -l, git config get, git config list`);
const [UNSTAGES, ...RESTORES_FILES] = list("git restore --staged, git restore --worktree, git restore -W");

function isHarmless(words: Word[]): boolean {
  const is = (pattern: Pattern = []): boolean => isNamedBy(pattern, words);
  const readsOneKey = words.length === 3 && words[1]?.text === "config" && /^\w+\.[\w.-]+$/.test(words[2]?.text ?? "");
  const isDryRun = words[1]?.text === "clean" && /^-[dfx]*n/i.test(words[2]?.text ?? "");
  // An option after an operand, or after -e, may be a mere value.
  const leading = words.slice(0, 3);
  return (
    readsOneKey ||
    isDryRun ||
    HARMLESS.some((pattern) => isNamedBy(pattern, leading)) ||
    (is(UNSTAGES) && !RESTORES_FILES.some(is))
  );
}

export function whyDestructive(words: Word[], exists: (path: Word) => boolean): string | undefined {
  if (
    isNamedBy(["git", "checkout"], words) &&
    !isNamedBy(["git", "checkout", "-b"], words) &&
    words.slice(2).some(exists)
  )
    return DISCARDS;
  if (programOf(words[0]?.text) === "git" && isHarmless(words)) return undefined;
  return KINDS.find(([, patterns]) => patterns.some((pattern) => isNamedBy(pattern, words)))?.[0];
}
