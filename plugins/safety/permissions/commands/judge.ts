import type { Grammars } from "#kernel/contracts/grammars";
import type { Risk } from "#kernel/contracts/tools";
import { readCommand } from "../syntax/read.ts";
import type { Segment, ShellKind, Word } from "../syntax/segments.ts";
import { whyConfiguration } from "../scripts.ts";
import { foldersDestroyed, formatsDisk, isDisk, isForkBomb } from "./forbidden.ts";
import { whyDestructive } from "./destructive.ts";
import { filesChanged, filesShown } from "./file-use.ts";
import { matchesPattern, isOption, type Pattern, programOf, trustedLength } from "./patterns.ts";
import type { CommandPaths } from "./command-paths.ts";
import { riskyArguments } from "./risky-arguments.ts";
import { unwrap } from "./wrappers.ts";

const MAX_DEPTH = 8;
const NO_FILE = /^(?:\/dev\/(?:null|stdout|stderr|fd\/[12])|\$null)$/i;
const CHANGES_FOLDER = /^(?:cd|pushd|chdir|set-location)$/i;
const DOES_NOTHING = /^(?:true|false|:)$/;
/** Many others, such as PATH, GIT_PAGER and NODE_OPTIONS, choose a program to run. */
const HARMLESS_VARIABLE =
  /^(?:CI|DEBUG|LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|(?:NO|FORCE)_COLOR|(?:NODE|RAILS|APP)_ENV|RUST_(?:BACKTRACE|LOG)|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE)|GO(?:OS|ARCH)|CGO_ENABLED)$/;

/** A reason why a segment cannot run without approval. */
export interface Objection {
  risk: Risk;
  reason: string;
  /** `denylist` means that commandDenylist matches it; `unclear` means that it might be anything, a denied command included. */
  kind?: "denylist" | "unclear";
}

export interface JudgedSegment {
  text: string;
  objections: Objection[];
}

export interface Rules {
  trusted: Pattern[];
  denied: Pattern[];
  paths: CommandPaths;
  grammars: () => Promise<Grammars>;
}

const untrusted = (reason: string): Objection => ({ risk: "R3", reason });
/** The model reads this, so `instead` says what it can do. */
const refused = (reason: string, instead: string): Objection => ({ risk: "R5", reason: `${reason} ${instead}` });
const unclear = (why: string): Objection => ({
  risk: "R4",
  reason: `SleepyCode cannot tell what this command runs, because ${why}.`,
  kind: "unclear",
});
const NOT_TRUSTED = untrusted("This command needs your approval.");
const LEAVE_TO_USER = "If this is really needed, ask the user to do it.";

/** Judges one command, segment by segment. It only reads. */
export class CommandJudge {
  private usedTrust = false;

  constructor(private readonly rules: Rules) {}

  async judge(command: string, shell: ShellKind): Promise<JudgedSegment[]> {
    const atStart = this.bareRepository({ text: "." });
    const segments = await this.script(command, shell, 0);
    segments[0]?.objections.push(...atStart);
    // `cd src` needs no trust beside a trusted command, but alone it is a command like any other.
    if (this.usedTrust || segments.some(({ objections }) => objections.length)) return segments;
    return [{ text: command, objections: [NOT_TRUSTED] }];
  }

  private async script(text: string, shell: ShellKind, depth: number): Promise<JudgedSegment[]> {
    const { segments, doubt } = await readCommand(text, shell, this.rules.grammars);
    const judged: JudgedSegment[] = [];
    for (const segment of segments) {
      const objections = [
        ...this.checkShellSyntax(segment),
        ...(await this.command(segment.words, segment, shell, depth)),
      ];
      judged.push({ text: segment.source, objections });
    }
    if (!doubt) return judged;
    return [{ text, objections: [unclear(doubt), ...judged.flatMap(({ objections }) => objections)] }];
  }

  private checkShellSyntax({ source, variables, reads, writes, isCode }: Segment): Objection[] {
    if (isCode && isForkBomb(source))
      return [refused("This command is a fork bomb.", "Use a command that starts a limited number of processes.")];
    const files = writes.filter(({ text }) => !NO_FILE.test(text));
    const sockets = reads.filter(({ text, dynamic }) => dynamic || /^\/dev\/(?:tcp|udp)\//.test(text));
    return [
      ...(isCode ? [untrusted("This command contains shell code that no rule can match.")] : []),
      ...this.variables(variables),
      ...files.flatMap((file) => [untrusted(`This command writes to ${file.text}.`), ...this.change(file)]),
      ...sockets.map(({ text }) => untrusted(`This command reads from ${text}.`)),
      ...reads.flatMap((file) => this.show(file)),
    ];
  }

  private variables(names: string[]): Objection[] {
    return names
      .filter((name) => !HARMLESS_VARIABLE.test(name))
      .map((name) => untrusted(`This command sets the variable ${name}.`));
  }

  /** `trustedWords` is the number of leading words that a trusted rule for the enclosing wrapper has matched. */
  private async command(
    words: Word[],
    segment: Segment,
    shell: ShellKind,
    depth: number,
    trustedWords = 0,
  ): Promise<Objection[]> {
    const [program] = words;
    if (!program) return [];
    if (depth > MAX_DEPTH) return [unclear("it has too many nested commands")];
    if (program.dynamic || (program.glob && !program.text.startsWith("[")))
      return [unclear("the program name is only known at run time")];
    const named = Math.max(trustedWords, trustedLength(words, this.rules.trusted));
    this.usedTrust ||= named > 0;
    const objections = [...this.denials(words), ...this.checkDamage(words)];
    if (segment.repeats && CHANGES_FOLDER.test(program.text))
      objections.push(untrusted("This command changes folder in a loop, so SleepyCode cannot tell where it runs."));
    if (words.some(({ text }) => /^-(?:exec|ok)dir$/.test(text)))
      objections.push(untrusted("This command runs a program in each folder that it finds."));
    const inner = unwrap(words, segment.input);
    if (!inner) return [...objections, ...this.checkTrust(words, named)];

    // A wrapper of the same name in the workspace is some other program.
    if (!inner.isTransparent || !/^(?:\/usr)?(?:\/bin\/)?\w+$/.test(program.text))
      objections.push(
        ...this.checkTrust(
          words.filter((word) => !inner.commands?.flat().some(({ text }) => text === word.text)),
          named,
        ),
      );
    if (inner.unsafeOption && words.indexOf(inner.unsafeOption) >= named)
      objections.push(untrusted(`The option ${inner.unsafeOption.text} changes what ${program.text} does.`));
    objections.push(...this.variables(inner.variables ?? []));
    for (const command of inner.commands ?? []) {
      const start = command[0] ? words.indexOf(command[0]) : -1;
      objections.push(...(await this.command(command, segment, shell, depth + 1, start < 0 ? 0 : named - start)));
    }
    if (inner.script?.dynamic) objections.push(unclear("it runs shell code that is only known at run time"));
    if (inner.script) {
      const segments = await this.script(inner.script.text, inner.shell ?? shell, depth + 1);
      objections.push(...segments.flatMap((each) => each.objections));
    }
    return objections;
  }

  private denials(words: Word[]): Objection[] {
    return this.rules.denied.flatMap((pattern): Objection[] => {
      const rule = `"${pattern.join(" ")}"`;
      if (matchesPattern(pattern, words))
        return [
          { risk: "R3", reason: `The command ${rule} is listed in the commandDenylist setting.`, kind: "denylist" },
        ];
      return matchesPattern(pattern, words, true)
        ? [unclear(`its arguments are only known at run time, and might match the denied command ${rule}`)]
        : [];
    });
  }

  private checkDamage(words: Word[]): Objection[] {
    if (formatsDisk(words)) return [refused("This command would erase a disk.", LEAVE_TO_USER)];
    const systemFolder = foldersDestroyed(words).find((word) => this.rules.paths.isSystemOrHome(word));
    if (systemFolder)
      return [
        refused(
          `This command would destroy ${systemFolder.text}, which is the root folder, the home folder or a system folder.`,
          "Use a path inside the workspace instead.",
        ),
      ];
    const destructive = whyDestructive(words, (path) => this.rules.paths.existing(path).length > 0);
    return [
      ...(destructive ? [{ risk: "R4" as const, reason: destructive }] : []),
      ...filesShown(words).flatMap((file) => this.show(file)),
      ...filesChanged(words).flatMap((file) => this.change(file)),
    ];
  }

  private checkTrust(words: Word[], named: number): Objection[] {
    const [{ text: program } = { text: "" }, ...args] = words;
    if (CHANGES_FOLDER.test(program)) {
      const folder = args.find(({ text }) => !isOption(text)) ?? { text: "~" };
      const objections = this.bareRepository(folder);
      return this.rules.paths.enter(folder)
        ? objections
        : [untrusted(`This command changes to the folder ${folder.text}, which may be outside the workspace.`)];
    }
    if (DOES_NOTHING.test(program)) return [];
    if (named <= 0) return [NOT_TRUSTED];
    return riskyArguments(words)
      .filter((word) => words.indexOf(word) >= named)
      .map(({ text }) =>
        untrusted(`The argument ${text} may make ${programOf(program)} write a file or run a program.`),
      );
  }

  /** It applies to every program, since many of them run git. */
  private bareRepository(folder: Word): Objection[] {
    const path = this.rules.paths.bareRepository(folder);
    return path
      ? [untrusted(`This command runs in ${path}, inside a bare git repository whose settings can run programs.`)]
      : [];
  }

  private show(file: Word): Objection[] {
    if (file.values) return file.values.flatMap((value) => this.show(value));
    if (file.dynamic && !file.isFound && !file.text.startsWith("<("))
      return [untrusted(`This command reads ${file.text}, and that path is only known at run time.`)];
    return this.rules.paths.existing(file).flatMap((path) => {
      if (path.class === "credential")
        return [
          refused(
            `This command reads ${path.relative}, which is a credential file.`,
            "Ask the user for what you need.",
          ),
        ];
      return path.class === "ignored"
        ? [
            refused(
              `This command reads ${path.relative}, which is protected by .sleepycodeignore or a deny rule.`,
              "Continue without that file, or ask the user.",
            ),
          ]
        : [];
    });
  }

  private change(file: Word): Objection[] {
    const { paths } = this.rules;
    if (NO_FILE.test(file.text)) return [];
    if (isDisk(file.text)) return [refused("This command would overwrite a disk.", LEAVE_TO_USER)];
    if (file.dynamic) return [untrusted(`This command changes ${file.text}, and that path is only known at run time.`)];
    return paths.resolve(file).flatMap((path): Objection[] => {
      if (path.class === "credential")
        return [{ risk: "R4", reason: `This command changes ${path.relative}, which is a credential file.` }];
      if (paths.isConfiguration(path)) return [{ risk: "R4", reason: whyConfiguration("command", path) }];
      return path.class === "workspace"
        ? []
        : [untrusted(`This command changes ${file.text}, which is protected or outside the workspace.`)];
    });
  }
}
