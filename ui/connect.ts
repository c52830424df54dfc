import { useEffect, useState } from "preact/hooks";
import type { Page, PageFailure } from "#kernel/contracts/pages";
import { call, failureOf, refreshers, runAct } from "./calls.ts";

type Method = (input: never, call: never) => unknown;
type Input<Code extends Method> = Parameters<Code> extends [infer First, ...unknown[]] ? First : undefined;
type Arguments<Code extends Method, Rest extends unknown[] = []> =
  undefined extends Input<Code> ? [input?: Input<Code>, ...Rest] : [input: Input<Code>, ...Rest];
export type Result<Code extends Method> = Awaited<ReturnType<Code>>;

export interface Reading<Value> {
  /** Absent until the first answer, and after a failure. */
  result?: { value: Value };
  value?: Value;
  failure?: PageFailure;
  /** There is no answer for the present input yet. */
  isLoading: boolean;
  retry(): void;
}

export interface ReadOptions {
  /** Reads only when the input changes. For a read that uses the network. */
  once?: boolean;
  /** Waits for the user to stop typing. The answer for the earlier input is shown meanwhile. */
  debounceMs?: number;
  skip?: boolean;
}

export interface Connection<Code extends Page> {
  /** Reads now, and again whenever something may have changed. */
  useRead<Name extends keyof Code["reads"] & string>(
    this: void,
    name: Name,
    ...rest: Arguments<Code["reads"][Name], [options?: ReadOptions]>
  ): Reading<Result<Code["reads"][Name]>>;
  /** If it fails and nothing catches the error, the page shows it. */
  act<Name extends keyof Code["acts"] & string>(
    this: void,
    name: Name,
    ...rest: Arguments<Code["acts"][Name]>
  ): Promise<Result<Code["acts"][Name]>>;
}

function useRead(name: string, input?: unknown, { once, debounceMs, skip }: ReadOptions = {}): Reading<unknown> {
  const [attempt, setAttempt] = useState(0);
  const key = JSON.stringify([name, input, attempt]);
  const [answer, setAnswer] = useState<Pick<Reading<unknown>, "result" | "failure"> & { key?: string }>({});
  useEffect(() => {
    if (skip) return undefined;
    const stop = new AbortController();
    let shown: string | undefined;
    const read = async (): Promise<void> => {
      if (stop.signal.aborted) return;
      const fresh = await call("read", name, input, stop.signal).then(
        (value) => ({ result: { value } }),
        (error: unknown) => ({ failure: failureOf(error) }),
      );
      const text = JSON.stringify(fresh);
      if (stop.signal.aborted || text === shown) return;
      shown = text;
      setAnswer({ ...fresh, key });
    };
    // One read runs at a time and at most one waits, so answers come in order and a slow read still ends.
    let [last, isQueued] = [Promise.resolve(), false];
    const readNext = (): Promise<void> => {
      if (isQueued) return last;
      isQueued = true;
      return (last = last.then(() => {
        isQueued = false;
        return read();
      }));
    };
    const timer = setTimeout(() => {
      if (!once) refreshers.add(readNext);
      void readNext();
    }, debounceMs);
    return () => {
      clearTimeout(timer);
      refreshers.delete(readNext);
      stop.abort();
    };
  }, [key, skip]);
  const isCurrent = answer.key === key;
  const result = !skip && (isCurrent || debounceMs !== undefined) ? answer.result : undefined;
  const failure = !skip && isCurrent ? answer.failure : undefined;
  return {
    result,
    value: result?.value,
    failure,
    isLoading: !skip && !isCurrent,
    retry: () => setAttempt(attempt + 1),
  };
}

/** The typed calls of a page. `Code` is the type of what its plugin binds. */
export const connect = <Code extends Page>(): Connection<Code> => ({ useRead, act: runAct }) as Connection<Code>;
