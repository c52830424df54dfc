// Made-up secrets, put together here so that no file holds something shaped like a real key.
import { createHash } from "node:crypto";

export const random = (seed, length) =>
  Array.from({ length: 3 }, (_, part) => createHash("sha512").update(`${seed}${part}`).digest("base64"))
    .join("")
    .replace(/[^A-Za-z\d]/g, "")
    .slice(0, length);

export const KEY_LINES = [...[1, 2, 3, 4, 5, 6].map((line) => random(`pem${line}`, 64)), `${random("end", 22)}==`];
const edge = (word) => `-----${word} ${["RSA", "PRIVATE", "KEY"].join(" ")}-----`;
export const PRIVATE_KEY = [edge("BEGIN"), ...KEY_LINES, edge("END")].join("\n");

/** The secrets of which eight characters in a row are in the text. */
export const leaked = (text, secrets) =>
  secrets.filter((secret) =>
    Array.from({ length: Math.max(1, secret.length - 7) }).some((_, at) => text.includes(secret.slice(at, at + 8))),
  );
