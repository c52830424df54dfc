import { connect, type Connection } from "#ui/connect.ts";
import type { AgentsPage } from "../index.ts";

export const { useRead, act }: Connection<AgentsPage> = connect<AgentsPage>();

export const BACK = { label: "All agents", to: [] };
