import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join, parse } from "node:path";
import {
  conform,
  decodeText,
  DocumentError,
  formatProblem,
  holds,
  ifPresent,
  inject,
  injectable,
  invalidValues,
  isRecord,
  parseYaml,
  problemOf,
  Queue,
  readText,
  replaceFile,
  SleepyError,
} from "#kernel/api";
import type { ConfigFile, ConfigFiles, KeyChanges, ValueCheck } from "#kernel/contracts/config-files";
import { FILE_KINDS, HOST, type Host, WORKSPACE, type Workspace } from "#kernel/contracts/kernel";
import type { JsonSchema } from "#kernel/contracts/problems";
import { editYaml } from "./edit-yaml.ts";

const YAML_FILE = /\.ya?ml$/i;
/** Windows has devices with these names, whatever the ending. */
const DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)$/i;

@injectable()
export class YamlFiles implements ConfigFiles {
  private readonly writes = new Queue();

  constructor(
    @inject(HOST) private readonly host: Host,
    @inject(WORKSPACE) private readonly workspace: Workspace,
  ) {}

  schemaOf(point: string): JsonSchema {
    const schema = this.workspace.plugins().find(({ manifest }) => manifest?.points?.[point])?.manifest?.points?.[
      point
    ]?.schema;
    if (typeof schema === "object") return schema;
    throw new SleepyError({ code: "usage.unknown-point", problem: `No plugin reads ${point} files.` });
  }

  isEditable(point: string, path: string): boolean {
    const folder = dirname(path).toLowerCase();
    return (
      YAML_FILE.test(path) &&
      (["user", "workspace"] as const).some((where) => this.folderOf(point, where).toLowerCase() === folder)
    );
  }

  async read(point: string, path: string): Promise<ConfigFile> {
    const problems = (await this.workspace.problems(point)).filter((problem) => problem.path === path);
    try {
      return { path, values: await this.valuesIn(point, readText(path)), problems };
    } catch (error) {
      return { path, problems: [problemOf(path, error)] };
    }
  }

  create(
    point: string,
    { name, where, values }: Parameters<ConfigFiles["create"]>[1],
    check?: ValueCheck,
  ): Promise<string> {
    return this.writes.run(async () => {
      if (!/^\w[\w-]{0,59}$/.test(name) || DEVICE.test(name))
        throw invalidValues({ name: "The name must have 1 to 60 characters, and only letters, digits, _ and -." });
      const folder = this.folderOf(point, where);
      const isNamedSo = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
      const isTaken =
        ifPresent(() => readdirSync(folder))?.some((file) => isNamedSo(parse(file).name)) ||
        (await this.workspace.contributions(point)).some((each) => isNamedSo(each.name));
      if (isTaken) throw invalidValues({ name: `The name "${name}" is already used. Choose another name.` });
      const path = join(folder, `${name}.yaml`);
      await this.write(point, path, "", values, check, true);
      return path;
    });
  }

  change(point: string, path: string, changes: KeyChanges, check?: ValueCheck): Promise<void> {
    return this.writes.run(async () => {
      this.requireEditable(point, path);
      // What waits for trust must be known for the file as it is now.
      await this.workspace.reload();
      const { values, problems } = await this.read(point, path);
      if (!values) throw new SleepyError({ code: "config.invalid", problem: problems.map(formatProblem).join("\n") });
      await this.write(point, path, readFileSync(path, "utf8"), changes, check, await this.isOwn(point, path));
    });
  }

  remove(point: string, path: string): Promise<void> {
    return this.writes.run(async () => {
      this.requireEditable(point, path);
      rmSync(path, { force: true });
      await this.workspace.reload();
      await this.accept(path);
    });
  }

  private folderOf(point: string, where: "user" | "workspace"): string {
    return join(where === "user" ? this.host.home : join(this.workspace.configRoot, ".sleepycode"), point);
  }

  private requireEditable(point: string, path: string): void {
    if (!this.isEditable(point, path))
      throw new SleepyError({
        code: "usage.not-ours",
        problem: `${path} is not one of your own YAML files, so it cannot be changed here.`,
      });
  }

  /** A form shows only some keys, so saving it must not also accept a change that someone else made to the file. */
  private async isOwn(point: string, path: string): Promise<boolean> {
    const { trust } = this.workspace;
    return trust.allows(path) || !((await this.runsCommands(point)) || (await trust.pending()).includes(path));
  }

  private async runsCommands(point: string): Promise<boolean> {
    return (await this.workspace.contributions(FILE_KINDS)).some(({ data }) => data.point === point && data.runnable);
  }

  private async valuesIn(point: string, text: string): Promise<Record<string, unknown>> {
    const values = conform(this.schemaOf(point), (await parseYaml(text)).value ?? {});
    if (isRecord(values)) return values;
    throw new DocumentError("The file must have keys and values.", 1);
  }

  private async mistakesIn(
    point: string,
    values: Record<string, unknown>,
    check?: ValueCheck,
  ): Promise<Record<string, string>> {
    const schema = this.schemaOf(point);
    const violations = await this.host.validate(schema, values);
    const keyOf = ({ at, message }: (typeof violations)[number]): string =>
      at[0] ?? /^"(\w+)" is missing/.exec(message)?.[1] ?? "";
    const ofSchema = Object.fromEntries(violations.map((violation) => [keyOf(violation), violation.message]));
    // The check may rely on the types that the schema gives.
    const isWellTyped = violations.every(
      ({ at }) => at.length === 1 && !Object.hasOwn(schema.properties ?? {}, at[0] ?? ""),
    );
    return { ...(isWellTyped && (await check?.(values))), ...ofSchema };
  }

  private async write(
    point: string,
    path: string,
    before: string,
    changes: KeyChanges,
    check: ValueCheck | undefined,
    isOwn: boolean,
  ): Promise<void> {
    const text = editYaml(before, changes);
    if (text === undefined)
      throw new SleepyError({
        code: "config.invalid",
        problem: "A YAML anchor ties this value to another one, so the form cannot change it.",
        next: "Change it in the file.",
      });
    const read = (source: string): Promise<Record<string, unknown>> =>
      this.valuesIn(point, decodeText(Buffer.from(source)));
    const mistakes = await this.mistakesIn(point, await read(text), check);
    // A mistake that was already in the file, such as an unknown key, must not block other changes.
    const old = before ? await this.mistakesIn(point, await read(before), check) : {};
    const added = Object.entries(mistakes).filter(([key, message]) => key in changes || old[key] !== message);
    if (added.length) throw invalidValues(Object.fromEntries(added));
    if ((ifPresent(() => readFileSync(path, "utf8")) ?? "") !== before)
      throw new SleepyError({
        code: "config.changed",
        problem: `${path} changed while it was being saved.`,
        next: "Save again.",
      });
    replaceFile(path, Buffer.from(text), { flush: true });
    await this.workspace.reload();
    const isInWorkspace = !holds(this.host.home, path);
    // A hook that only blocks waits for no consent yet, but will once the user gives it a command.
    if (isOwn && isInWorkspace && (await this.runsCommands(point))) await this.workspace.trust.consent([path]);
    else if (isOwn) await this.accept(path);
  }

  private async accept(path: string): Promise<void> {
    const { trust } = this.workspace;
    if ((await trust.pending()).includes(path)) await trust.consent([path]);
  }
}
