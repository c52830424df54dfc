import { connect, type Connection } from "#ui/connect.ts";
import type { UsagePage } from "../index.ts";

export const { useRead, act }: Connection<UsagePage> = connect<UsagePage>();
