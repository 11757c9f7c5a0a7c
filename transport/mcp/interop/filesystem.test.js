// An agent reads, edits and writes a JSON file on the official filesystem server, with and without the proxy.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { after, test } from "node:test";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const work = realpathSync(mkdtempSync(join(tmpdir(), "pith-filesystem-")));
after(() => rmSync(work, { recursive: true, force: true }));
const pith = join(work, process.platform === "win32" ? "pith.exe" : "pith");
execFileSync("go", ["build", "-o", pith, "./cmd/pith"], { cwd: join(import.meta.dirname, "../../.."), stdio: "inherit" });

const parts = Array.from({ length: 40 }, (_, i) => ({ name: `part-${i}`, version: `1.${i}.0`, optional: i % 2 === 0 }));
const manifest = JSON.stringify({ name: "locker-ui", parts }, null, 2) + "\n";

async function serve(t, name, ...wrapper) {
  const dir = join(work, name);
  mkdirSync(join(dir, "src"), { recursive: true });
  writeFileSync(join(dir, "package.json"), manifest);
  for (const part of parts) writeFileSync(join(dir, "src", `${part.name}.js`), "");
  const server = join(import.meta.dirname, "node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  const [command, ...args] = [...wrapper, process.execPath, server, dir];
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, stderr: "ignore" }));
  t.after(() => client.close());
  const { tools } = await client.listTools();
  return { dir, tools, call: (tool, toolArguments) => client.callTool({ name: tool, arguments: toolArguments }) };
}

async function editAndCopy({ dir, call }) {
  const [path, copy] = [join(dir, "package.json"), join(dir, "copy.json")];
  const read = await call("read_text_file", { path });
  const oldText = read.content[0].text.split("\n").slice(3, 7).join("\n");
  const edit = await call("edit_file", { path, edits: [{ oldText, newText: oldText.replace("1.0.0", "2.0.0") }] });
  assert.ok(!edit.isError, JSON.stringify(edit));
  await call("write_file", { path: copy, content: (await call("read_text_file", { path })).content[0].text });
  return { read, files: [readFileSync(path, "utf8"), readFileSync(copy, "utf8")] };
}

test("files are read, edited and written as without the proxy", async (t) => {
  const [direct, proxied] = [await serve(t, "direct"), await serve(t, "proxied", pith, "proxy", "--")];
  const want = await editAndCopy(direct);
  assert.deepEqual(want.files, Array(2).fill(manifest.replace("1.0.0", "2.0.0")));
  assert.deepEqual(await editAndCopy(proxied), want);
  const reader = ({ tools }) => tools.find((tool) => tool.name === "read_text_file");
  assert.deepEqual(reader(proxied), reader(direct));

  const tree = async ({ dir, call }) => (await call("directory_tree", { path: join(dir, "src") })).content[0].text;
  const projection = await tree(proxied);
  assert.deepEqual(JSON.parse(execFileSync(pith, ["decode"], { input: projection })), JSON.parse(await tree(direct)));
  const path = join(proxied.dir, "package.json");
  assert.match((await proxied.call("write_file", { path, content: projection })).content[0].text, /projection-in-call/);
  assert.equal(readFileSync(path, "utf8"), want.files[0]);
});
