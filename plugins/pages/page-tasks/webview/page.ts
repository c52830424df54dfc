import { connect, type Connection } from "#ui/connect.ts";
import { navigate, route } from "#ui/route.ts";
import type { TasksPage } from "../index.ts";

export const { useRead, act }: Connection<TasksPage> = connect<TasksPage>();

export const ALL_TASKS = { label: "All tasks", to: [] };

/** Goes where slow work leads, unless the user has gone somewhere else meanwhile. */
export async function navigateAfter(work: Promise<string[] | false>): Promise<void> {
  const start = route.peek();
  const place = await work;
  if (place && route.peek() === start) navigate(...place);
}
