// The two questions of every form that makes a file: its name, and who it is for.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ConfigFiles } from "#kernel/contracts/config-files";
import { type Form, FormField } from "./form.tsx";

/** The name, with a number if it is taken. It stays the same once the file has been made. */
export function useFreeName(wanted: string, taken: { name: string }[]): string {
  const [free] = useState(() => {
    const names = new Set(taken.map(({ name }) => name.toLowerCase()));
    let number = 1;
    const candidate = (): string => (number > 1 ? `${wanted}-${number}` : wanted);
    while (names.has(candidate().toLowerCase())) number++;
    return candidate();
  });
  return free;
}

const PLACES = [
  { value: undefined, label: "This project" },
  { value: "user", label: "Me, in every project" },
];

export function NewFileFields({
  form,
  nameHint = "Letters, digits, _ and -.",
}: {
  form: Form;
  nameHint?: string;
}): VNode {
  return (
    <div class="side-by-side">
      <FormField form={form} name="name" hint={nameHint} />
      <FormField form={form} name="where" label="Save for" hint="A project's file can be shared." options={PLACES} />
    </div>
  );
}

/** Splits a form's values into what `ConfigFiles.create` takes. */
export function newFileOf({ name, where, ...values }: Record<string, unknown>): Parameters<ConfigFiles["create"]>[1] {
  return { name: typeof name === "string" ? name.trim() : "", where: where === "user" ? where : "workspace", values };
}
