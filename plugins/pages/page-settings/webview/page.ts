import { connect, type Connection } from "#ui/connect.ts";
import type { SettingsPage } from "../index.ts";

export const { useRead, act }: Connection<SettingsPage> = connect<SettingsPage>();
