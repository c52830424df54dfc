import { useEffect, useState } from "preact/hooks";

/** The answer to the latest question. While a newer one is pending, the last answer stays, and is not `fresh`. */
export function useQuery<Value>(
  key: string | undefined,
  ask: () => Promise<Value | undefined>,
  delayMs = 0,
): { value?: Value; fresh: boolean } {
  const [answer, setAnswer] = useState<{ key?: string; value?: Value }>({});
  useEffect(() => {
    if (key === undefined) return setAnswer((last) => (last.key === undefined ? last : {}));
    let isCurrent = true;
    const timer = setTimeout(() => void ask().then((value) => isCurrent && setAnswer({ key, value })), delayMs);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key]);
  return { value: key === undefined ? undefined : answer.value, fresh: answer.key === key };
}
