/** Runs jobs one at a time, in order. A job that fails does not stop the next. */
export class Queue {
  private last: Promise<unknown> = Promise.resolve();

  run<Result>(job: () => Promise<Result>): Promise<Result> {
    const done = this.last.then(job);
    this.last = done.catch(() => undefined);
    return done;
  }
}
