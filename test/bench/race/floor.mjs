#!/usr/bin/env node
// The least an agent can be: no retries, limits or repairs. It follows the "ours" contract.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";

const option = (name) => process.argv[process.argv.indexOf(name) + 1];
process.chdir(option("--dir"));
const exec = (file, args) => spawnSync(file, args, { encoding: "utf8" }).output.join("");
function edit(path, from, to) {
  const text = readFileSync(path, "utf8");
  if (!text.includes(from)) return "old_string not found";
  writeFileSync(
    path,
    text.replace(from, () => to),
  );
  return "edited";
}
const actions = {
  read_file: [["path"], (path) => readFileSync(path, "utf8")],
  edit_file: [["path", "old_string", "new_string"], edit],
  run_command: [["command"], (command) => exec("sh", ["-c", command])],
  search_text: [["pattern"], (pattern) => exec("rg", ["-n", "-e", pattern, "."])],
};
const schema = (keys) => ({
  type: "object",
  required: keys,
  properties: Object.fromEntries(keys.map((key) => [key, { type: "string" }])),
});
const tools = Object.entries(actions).map(([name, [keys]]) => ({
  type: "function",
  function: { name, parameters: schema(keys) },
}));
const messages = [
  { role: "system", content: "You are a coding agent." },
  { role: "user", content: process.argv.at(-1) },
];
const headers = { "content-type": "application/json", authorization: `Bearer ${process.env.OPENAI_API_KEY}` };

for (;;) {
  const body = JSON.stringify({ model: option("--model"), stream: true, tools, messages });
  const response = await new Promise((resolve) =>
    request(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", headers }, resolve).end(body),
  );
  let stream = "";
  for await (const chunk of response.setEncoding("utf8")) stream += chunk;
  if (response.statusCode !== 200) throw new Error(stream);
  const deltas = stream.match(/(?<=^data: )\{.*/gm).map((line) => JSON.parse(line).choices[0]?.delta ?? {});
  const parts = deltas.flatMap((delta) => delta.tool_calls ?? []);
  if (!parts.length) {
    console.log(deltas.map((delta) => delta.content ?? "").join(""));
    break;
  }
  const call = {
    id: parts[0].id,
    type: "function",
    function: { name: parts[0].function.name, arguments: parts.map((part) => part.function.arguments).join("") },
  };
  const [keys, act] = actions[call.function.name];
  const args = JSON.parse(call.function.arguments);
  messages.push(
    { role: "assistant", content: null, tool_calls: [call] },
    { role: "tool", tool_call_id: call.id, content: act(...keys.map((key) => args[key])) },
  );
}
