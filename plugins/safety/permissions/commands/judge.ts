import type { Grammars } from "#kernel/contracts/grammars";
import type { Risk } from "#kernel/contracts/tools";
import { readCommand } from "../syntax/read.ts";
import type { Segment, ShellKind, Word } from "../syntax/segments.ts";
import { whyConfiguration } from "../scripts.ts";
import { foldersRazed, formatsDisk, isDisk, isForkBomb } from "./catastrophes.ts";
import { whyDestructive } from "./destructive.ts";
import { filesChanged, filesShown } from "./file-use.ts";
import { isNamedBy, isOption, type Pattern, programOf, trustedLength } from "./patterns.ts";
import type { Places } from "./places.ts";
import { sideDoors } from "./side-doors.ts";
import { unwrap } from "./wrappers.ts";

const MAX_DEPTH = 8;
const NO_FILE = /^(?:\/dev\/(?:null|stdout|stderr|fd\/[12])|\$null)$/i;
const CHANGES_FOLDER = /^(?:cd|pushd|chdir|set-location)$/i;
const DOES_NOTHING = /^(?:true|false|:)$/;
/** Many others, such as PATH, GIT_PAGER and NODE_OPTIONS, choose a program to run. */
const HARMLESS_VARIABLE =
  /^(?:CI|DEBUG|LANG|LC_[A-Z]+|TZ|TERM|COLUMNS|(?:NO|FORCE)_COLOR|(?:NODE|RAILS|APP)_ENV|RUST_(?:BACKTRACE|LOG)|PYTHON(?:UNBUFFERED|DONTWRITEBYTECODE)|GO(?:OS|ARCH)|CGO_ENABLED)$/;

/** Something that keeps a segment from running on trust. */
export interface Objection {
  risk: Risk;
  reason: string;
  /** `denylist` names it; `unclear` means that it might be anything, a denied command included. */
  kind?: "denylist" | "unclear";
}

export interface JudgedSegment {
  text: string;
  objections: Objection[];
}

export interface Rules {
  trusted: Pattern[];
  denied: Pattern[];
  places: Places;
  grammars: () => Promise<Grammars>;
}

const untrusted = (reason: string): Objection => ({ risk: "R3", reason });
const refused = (reason: string): Objection => ({ risk: "R5", reason });
const unclear = (why: string): Objection => ({
  risk: "R4",
  reason: `What it runs is unclear: ${why}.`,
  kind: "unclear",
});
const NOT_TRUSTED = untrusted("It runs a command.");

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
      const objections = [...this.surroundings(segment), ...(await this.command(segment.words, segment, shell, depth))];
      judged.push({ text: segment.source, objections });
    }
    if (!doubt) return judged;
    return [{ text, objections: [unclear(doubt), ...judged.flatMap(({ objections }) => objections)] }];
  }

  private surroundings({ source, variables, reads, writes, isCode }: Segment): Objection[] {
    if (isCode && isForkBomb(source)) return [refused("It is a fork bomb.")];
    const files = writes.filter(({ text }) => !NO_FILE.test(text));
    const sockets = reads.filter(({ text, dynamic }) => dynamic || /^\/dev\/(?:tcp|udp)\//.test(text));
    return [
      ...(isCode ? [untrusted("It is shell code that no rule can name.")] : []),
      ...this.variables(variables),
      ...files.flatMap((file) => [untrusted(`It writes to ${file.text}.`), ...this.change(file)]),
      ...sockets.map(({ text }) => untrusted(`It reads from ${text}.`)),
      ...reads.flatMap((file) => this.show(file)),
    ];
  }

  private variables(names: string[]): Objection[] {
    return names.filter((name) => !HARMLESS_VARIABLE.test(name)).map((name) => untrusted(`It sets ${name}.`));
  }

  /** `vouched` is how many of the words a rule for the wrapper around them has named. */
  private async command(
    words: Word[],
    segment: Segment,
    shell: ShellKind,
    depth: number,
    vouched = 0,
  ): Promise<Objection[]> {
    const [program] = words;
    if (!program) return [];
    if (depth > MAX_DEPTH) return [unclear("its wrappers are nested too deeply")];
    if (program.dynamic || (program.glob && !program.text.startsWith("[")))
      return [unclear("the program's name is computed")];
    const named = Math.max(vouched, trustedLength(words, this.rules.trusted));
    this.usedTrust ||= named > 0;
    const objections = [...this.denials(words), ...this.harms(words)];
    if (segment.repeats && CHANGES_FOLDER.test(program.text))
      objections.push(untrusted("It changes folder in a loop, so it is not clear where it runs."));
    if (words.some(({ text }) => /^-(?:exec|ok)dir$/.test(text)))
      objections.push(untrusted("It runs a program in each folder that it finds."));
    const inner = unwrap(words, segment.input);
    if (!inner) return [...objections, ...this.distrust(words, named)];

    // A wrapper of the same name in the workspace is some other program.
    if (!inner.isTransparent || !/^(?:\/usr)?(?:\/bin\/)?\w+$/.test(program.text))
      objections.push(
        ...this.distrust(
          words.filter((word) => !inner.commands?.flat().some(({ text }) => text === word.text)),
          named,
        ),
      );
    if (inner.oddOption && words.indexOf(inner.oddOption) >= named)
      objections.push(untrusted(`${inner.oddOption.text} changes what ${program.text} does.`));
    objections.push(...this.variables(inner.variables ?? []));
    for (const command of inner.commands ?? []) {
      const start = command[0] ? words.indexOf(command[0]) : -1;
      objections.push(...(await this.command(command, segment, shell, depth + 1, start < 0 ? 0 : named - start)));
    }
    if (inner.script?.dynamic) objections.push(unclear("it gives a shell code that is computed"));
    if (inner.script) {
      const segments = await this.script(inner.script.text, inner.shell ?? shell, depth + 1);
      objections.push(...segments.flatMap((each) => each.objections));
    }
    return objections;
  }

  private denials(words: Word[]): Objection[] {
    return this.rules.denied.flatMap((pattern): Objection[] => {
      const rule = `"${pattern.join(" ")}"`;
      if (isNamedBy(pattern, words))
        return [{ risk: "R3", reason: `${rule} is listed in commandDenylist.`, kind: "denylist" }];
      return isNamedBy(pattern, words, true) ? [unclear(`its arguments are computed, and might make it ${rule}`)] : [];
    });
  }

  private harms(words: Word[]): Objection[] {
    if (formatsDisk(words)) return [refused("It would erase a disk.")];
    const vital = foldersRazed(words).find((word) => this.rules.places.isVital(word));
    if (vital) return [refused(`It would destroy ${vital.text}, which is the root, the home or a system folder.`)];
    const destructive = whyDestructive(words, (path) => this.rules.places.existing(path).length > 0);
    return [
      ...(destructive ? [{ risk: "R4" as const, reason: destructive }] : []),
      ...filesShown(words).flatMap((file) => this.show(file)),
      ...filesChanged(words).flatMap((file) => this.change(file)),
    ];
  }

  private distrust(words: Word[], named: number): Objection[] {
    const [{ text: program } = { text: "" }, ...args] = words;
    if (CHANGES_FOLDER.test(program)) {
      const folder = args.find(({ text }) => !isOption(text)) ?? { text: "~" };
      const objections = this.bareRepository(folder);
      return this.rules.places.enter(folder)
        ? objections
        : [untrusted(`It moves to ${folder.text}, which may be outside the workspace.`)];
    }
    if (DOES_NOTHING.test(program)) return [];
    if (named <= 0) return [NOT_TRUSTED];
    return sideDoors(words)
      .filter((word) => words.indexOf(word) >= named)
      .map(({ text }) => untrusted(`${text} may make ${programOf(program)} write a file or run a program.`));
  }

  /** It applies to every program, since many of them run git. */
  private bareRepository(folder: Word): Objection[] {
    const path = this.rules.places.bareRepository(folder);
    return path ? [untrusted(`It runs in ${path}, inside a bare git repository whose settings can run programs.`)] : [];
  }

  private show(file: Word): Objection[] {
    if (file.values) return file.values.flatMap((value) => this.show(value));
    if (file.dynamic && !file.isFound && !file.text.startsWith("<("))
      return [untrusted(`It reads ${file.text}, a path that is computed.`)];
    return this.rules.places.existing(file).flatMap((path) => {
      if (path.class === "credential") return [refused(`It reads ${path.relative}, a credential file.`)];
      return path.class === "ignored"
        ? [refused(`It reads ${path.relative}, which is listed in .sleepycodeignore.`)]
        : [];
    });
  }

  private change(file: Word): Objection[] {
    const { places } = this.rules;
    if (NO_FILE.test(file.text)) return [];
    if (isDisk(file.text)) return [refused("It would overwrite a disk.")];
    if (file.dynamic) return [untrusted(`It changes ${file.text}, a path that is computed.`)];
    return places.resolve(file).flatMap((path): Objection[] => {
      if (path.class === "credential")
        return [{ risk: "R4", reason: `It changes ${path.relative}, a credential file.` }];
      if (places.isConfiguration(path)) return [{ risk: "R4", reason: whyConfiguration(path) }];
      return path.class === "workspace" ? [] : [untrusted(`It changes ${file.text}, which file tools may not.`)];
    });
  }
}
