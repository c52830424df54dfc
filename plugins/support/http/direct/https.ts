// A module of its own, because loading TLS takes time that a local model need not wait for.
export { default as https } from "node:https";
