// Parses the ways in which people write a skill's source.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { SleepyError } from "#kernel/api";

export interface GitHubAddress {
  kind: "github";
  repo: string;
  /** With `hasRef`, these start with a ref, which may itself contain slashes. */
  steps: string[];
  hasRef: boolean;
  skill?: string;
}

export type Address =
  | GitHubAddress
  | { kind: "skillsmp"; url: string }
  | { kind: "git"; url: string; ref?: string }
  | { kind: "folder"; path: string };

const NAME = /^(?!\.+$)[\w.-]+$/;

function gitHub(
  [owner = "", given = "", ...rest]: string[],
  form: "short" | "page" | "raw",
): GitHubAddress | undefined {
  const [name = "", skill] = given.split("@");
  if (!NAME.test(owner) || !NAME.test(name) || rest.some((step) => step === "..")) return undefined;
  const isBrowsed = form === "page" && ["tree", "blob", "raw"].includes(rest[0] ?? "");
  let steps = isBrowsed ? rest.slice(1) : form === "page" ? [] : rest;
  if (form !== "short" && steps[0] === "refs") steps = steps.slice(2);
  if (steps.at(-1)?.toLowerCase() === "skill.md") steps = steps.slice(0, -1);
  return {
    kind: "github",
    repo: `${owner}/${name.replace(/\.git$/, "")}`,
    steps,
    hasRef: form !== "short" && steps.length > 0,
    skill,
  };
}

function read(text: string, root: string | undefined): Address | undefined {
  const web =
    /^(?:(?:https?|git|ssh):\/\/)?(?:git@|www\.)?(github\.com|raw\.githubusercontent\.com|skillsmp\.com)[:/]([^?#]*)/i.exec(
      text,
    );
  const stepsOf = (path = ""): string[] => decodeURIComponent(path).split("/").filter(Boolean);
  const host = web?.[1]?.toLowerCase();
  if (host === "skillsmp.com") return { kind: "skillsmp", url: `https://${host}/${stepsOf(web?.[2]).join("/")}` };
  if (host) return gitHub(stepsOf(web?.[2]), host === "github.com" ? "page" : "raw");
  if (/^(?:(?:https?|git|ssh|file):\/\/|[\w.-]+@[\w.-]+:)/.test(text)) {
    const [url = "", ref] = text.split("#");
    return { kind: "git", url, ref };
  }
  const path = root && resolve(root, text);
  if (path && existsSync(path)) return { kind: "folder", path: path.replace(/[\\/]skill\.md$/i, "") };
  return /^[\w-]/.test(text) ? gitHub(stepsOf(text), "short") : undefined;
}

/** Without a `root`, the text is never taken for a folder. */
export function addressOf(text: string, root?: string): Address {
  let address: Address | undefined;
  try {
    address = read(text.trim().replace(/^<(.*)>$/, "$1"), root);
  } catch {
    // A broken percent escape also means that it is not an address.
  }
  if (address) return address;
  throw new SleepyError({
    code: "usage.bad-source",
    problem: `"${text}" is not an existing folder, a link or a repository.`,
    next: "Pass owner/repo, a GitHub or SkillsMP link, a git URL or a folder.",
  });
}
