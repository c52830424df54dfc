// A wall time is what a clock in the zone shows, counted in milliseconds as if that were UTC.

export const DAY_MS = 86_400_000;

const formats = new Map<string, Intl.DateTimeFormat>();

export class Zone {
  readonly name: string;
  private readonly format: Intl.DateTimeFormat;

  /** Throws a RangeError for an unknown zone. */
  constructor(timeZone: string | undefined) {
    this.format =
      formats.get(timeZone ?? "") ?? new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    formats.set(timeZone ?? "", this.format);
    this.name = this.format.resolvedOptions().timeZone;
  }

  offsetAt(instant: number): number {
    const [, sign, hours = 0, minutes = 0] = /([+\-−])(\d\d):(\d\d)/.exec(this.format.format(instant)) ?? [];
    return (sign === "+" ? 1 : -1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
  }

  /**
   * Turns the wall times of one day into instants: two in an hour that repeats, and none in one that is skipped.
   * `shifted` is the first of them, or for a skipped time the instant as if the clocks had not yet changed.
   */
  onDay(day: number): (wall: number) => { all: number[]; shifted: number } {
    let [low, high] = [day - DAY_MS, day + 2 * DAY_MS];
    const [before, after] = [this.offsetAt(low), this.offsetAt(high)];
    while (before !== after && high - low > 1) {
      const middle = Math.floor((low + high) / 2);
      [low, high] = this.offsetAt(middle) === before ? [middle, high] : [low, middle];
    }
    return (wall) => {
      const all = [...(wall - before < high ? [wall - before] : []), ...(wall - after >= high ? [wall - after] : [])];
      return { all, shifted: all[0] ?? wall - before };
    };
  }

  dayOf(instant: number): number {
    return Math.floor((instant + this.offsetAt(instant)) / DAY_MS) * DAY_MS;
  }

  show(instant: number): string {
    const wall = new Date(instant + this.offsetAt(instant));
    return `${wall.toUTCString().slice(0, 3)} ${wall.toISOString().slice(0, 19).replace("T", " ").replace(/:00$/, "")}`;
  }
}
