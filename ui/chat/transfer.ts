// Files that are pasted or dropped.
import { post } from "./bridge.ts";
import { compose, failure } from "./store.ts";

const MAX_MEGABYTES = 5;

function dataAddress(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error("it cannot be read"));
    reader.readAsDataURL(file);
  });
}

async function attachFile(file: File): Promise<void> {
  if (file.size > MAX_MEGABYTES * 1024 * 1024) throw new Error(`it is larger than ${MAX_MEGABYTES} MB`);
  if (!/^image\/(png|jpeg|gif|webp)$/.test(file.type))
    return post({ type: "attachText", name: file.name, text: await file.text() });
  compose({ text: "", attachments: [{ label: file.name, ref: { kind: "image", value: await dataAddress(file) } }] });
}

/** Leaves the event alone unless it carries files, or their addresses from the Explorer or a tab. */
export function takeTransfer(event: Event, data: DataTransfer | null): void {
  const listed = data?.getData("application/vnd.code.uri-list") || data?.getData("text/uri-list") || "";
  const addresses = listed.split(/\r?\n/).filter((line) => /^(file|vscode-remote):/.test(line));
  // An office program copies text together with a picture of it.
  const files = event.type === "paste" && data?.types.includes("text/rtf") ? [] : Array.from(data?.files ?? []);
  if (!files.length && !addresses.length) return;
  event.preventDefault();
  if (!files.length) post({ type: "attachAddresses", addresses });
  for (const file of files) {
    attachFile(file).catch(({ message }: Error) => {
      failure.value = {
        code: "editor.not-attached",
        problem: `${file.name} was not attached: ${message}.`,
        next: "Attach a smaller file, or a part of it.",
      };
    });
  }
}
