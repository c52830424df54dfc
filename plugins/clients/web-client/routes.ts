/** The page keeps its place in the fragment, so that it also works under a path of a proxy. */
export const routeTo = (...parts: string[]): string => `#/${parts.map(encodeURIComponent).join("/")}`;
