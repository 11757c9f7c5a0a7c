// Drives the built command with the official TypeScript client: npm ci && npm test.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text as readAll } from "node:stream/consumers";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const work = mkdtempSync(join(tmpdir(), "pith-interop-"));
after(() => rmSync(work, { recursive: true, force: true }));

const pith = join(work, process.platform === "win32" ? "pith.exe" : "pith");
execFileSync("go", ["build", "-o", pith, "./cmd/pith"], { cwd: path("../../.."), stdio: "inherit" });
const env = { ...process.env, PITH_CACHE: join(work, "cache") };
const run = (args, input) => execFileSync(pith, args, { input, env, encoding: "utf8" });
const tokens = (text) => Number(run(["count"], text));

async function connect(t, transport) {
  const client = new Client({ name: "interop", version: "1" });
  await client.connect(transport);
  t.after(() => client.close());
  return client;
}

async function call(client, name, args, isError = false) {
  const result = await client.callTool({ name, arguments: args });
  assert.equal(result.isError ?? false, isError, JSON.stringify(result));
  return result.content.map((block) => block.text);
}

function writeShop(name) {
  const dir = join(work, name);
  mkdirSync(dir);
  writeFileSync(join(dir, "go.mod"), "module example.com/warehouse/shop\n\ngo 1.26\n");
  const functions = ["Take", "Lend", "Sell", "Drop", "Move", "Ship", "Hold", "Pack"].map(
    (verb) => `// ${verb} removes n items.\nfunc ${verb}(stock, n int) int { return max(stock-n, 0) }\n`,
  );
  writeFileSync(join(dir, "shop.go"), "package shop\n\n" + functions.join("\n"));
  return dir;
}

async function useEveryTool(client, dir) {
  assert.ok(client.getInstructions().includes(run(["legend"]).trim()));
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map((tool) => tool.name).sort(), ["pith_more", "project", "resolve", "search"]);

  const [found] = await call(client, "search", { query: "Take" });
  const id = found.split("\n")[1].split("\t")[0];
  assert.equal(id, "example.com/warehouse/shop.Take");

  const blocks = await call(client, "project", { roots: [id], budget: 1000 });
  assert.ok(tokens(blocks.join("\n")) <= 1000);
  const { revision, nodes } = JSON.parse(run(["decode"], blocks[0]));
  assert.match(nodes[0].body, /max\(stock-n, 0\)/);

  const [surface, note] = await call(client, "project", { profile: "api-surface", revision });
  const [, handle] = surface.match(/^(\$[a-z]+) example\.com\/warehouse\/shop$/m);
  const text_id = note.replace("text_id=", "");
  assert.deepEqual(await call(client, "resolve", { handle: `${handle}.Take`, text_id }), [id]);
  assert.match((await call(client, "project", { roots: [`${handle}.Take`] }, true))[0], /handle-as-id/);

  appendFileSync(join(dir, "shop.go"), "\nfunc Give(stock, n int) int { return stock + n }\n");
  assert.match((await call(client, "project", { roots: [id], revision }, true))[0], /stale-revision/);
  const [diff] = await call(client, "project", { against: revision });
  assert.deepEqual(JSON.parse(run(["decode"], diff)).added.map((node) => node.id), ["example.com/warehouse/shop.Give"]);
}

test("pith mcp", async (t) => {
  const dir = writeShop("stdio");
  await useEveryTool(await connect(t, new StdioClientTransport({ command: pith, args: ["mcp", dir], env })), dir);
});

test("pith serve", async (t) => {
  const dir = writeShop("http");
  const token = "a-token-for-this-test";
  const server = spawn(pith, ["serve", "--listen", "127.0.0.1:0", "--source", `shop=${dir}`], {
    env: { ...env, PITH_TOKEN: token },
    stdio: ["ignore", "ignore", "pipe"],
  });
  const ended = once(server, "exit");
  t.after(() => (server.kill(), ended));
  let address;
  for await (const line of createInterface({ input: server.stderr })) {
    if ((address = line.match(/127\.0\.0\.1:\d+/)?.[0])) break;
  }
  server.stderr.resume();
  const http = (headers) => new StreamableHTTPClientTransport(new URL(`http://${address}/mcp`), { requestInit: { headers } });

  await assert.rejects(connect(t, http({})), { code: 401 });
  await useEveryTool(await connect(t, http({ Authorization: `Bearer ${token}` })), dir);
});

const people = Array.from({ length: 60 }, (_, i) => ({
  name: `Customer account ${1000 + i * 7}`,
  entityType: i % 3 ? "customer" : "supplier",
  observations: [`Ordered ${i * 3 + 1} crates in spring`, i % 2 ? "Pays by bank transfer within thirty days" : 'Asks for "express" delivery ✓'],
}));
const relations = people.slice(1).map((to, i) => ({ from: people[i].name, to: to.name, relationType: "was referred by" }));
const memoryCalls = [
  ["create_entities", { entities: people }],
  ["create_relations", { relations }],
  ["add_observations", { observations: [{ entityName: people[0].name, contents: ["$HOME"] }] }],
  ["search_nodes", { query: "supplier" }],
  ["open_nodes", { names: [people[0].name] }],
  ["delete_observations", { deletions: [{ entityName: people[0].name, observations: ["$HOME"] }] }],
  ["delete_relations", { relations: relations.slice(0, 2) }],
  ["delete_entities", { entityNames: [people[5].name] }],
  ["read_graph", {}],
];

const minified = (json) => JSON.stringify(JSON.parse(json));

function memory(name, ...wrapper) {
  const [command, ...args] = [...wrapper, process.execPath, path("node_modules/@modelcontextprotocol/server-memory/dist/index.js")];
  return new StdioClientTransport({ command, args, env: { ...env, MEMORY_FILE_PATH: join(work, `${name}.jsonl`) }, stderr: "pipe" });
}

test("pith proxy", async (t) => {
  const transport = memory("proxied", pith, "proxy", "--");
  const log = readAll(transport.stderr);
  const [direct, proxied] = [await connect(t, memory("direct")), await connect(t, transport)];
  const { tools } = await direct.listTools();
  assert.deepEqual((await proxied.listTools()).tools.slice(0, -1), tools.map(({ outputSchema, ...rest }) => rest));
  assert.deepEqual(memoryCalls.map(([name]) => name).sort(), tools.map((tool) => tool.name).sort());

  const total = { text: 0, structured: 0, proxied: 0 };
  const projected = [];
  for (const [name, args] of memoryCalls) {
    const [want, got] = await Promise.all([direct, proxied].map((client) => client.callTool({ name, arguments: args })));
    const cost = { text: tokens(want.content[0].text), structured: tokens(JSON.stringify(want.structuredContent)), proxied: tokens(got.content[0].text) };
    for (const form in total) total[form] += cost[form];
    if (!got.content[0].text.startsWith("pith2 ")) {
      const isJSON = /^[[{]/.test(want.content[0].text);
      const { structuredContent, ...rest } = want;
      // The JSON text repeats structuredContent, and a sentence does not.
      assert.deepEqual(got, isJSON ? { ...rest, content: [{ ...want.content[0], text: minified(want.content[0].text) }] } : want);
      continue;
    }
    projected.push(name);
    assert.equal(run(["decode"], got.content[0].text), minified(want.content[0].text));
    assert.equal(got.structuredContent, undefined);
    assert.ok(cost.proxied < Math.min(cost.text, cost.structured));
  }
  assert.deepEqual(projected, ["create_entities", "create_relations", "search_nodes", "read_graph"]);
  t.diagnostic(`tokens: ${JSON.stringify(total)}`);

  const before = await call(proxied, "read_graph", {});
  const [refusal] = await call(proxied, "create_entities", { entities: [{ ...people[0], name: "$a" }] }, true);
  assert.match(refusal, /\/entities\/0\/name.*in full/);
  assert.deepEqual(await call(proxied, "read_graph", {}), before);

  await proxied.close();
  assert.match(await log, /running on stdio\n[^]*pith: projected 6 of 11 tool results/);
});

test("pith proxy --keep-structured", async (t) => {
  const client = await connect(t, memory("kept", pith, "proxy", "--keep-structured", "--"));
  assert.ok((await client.listTools()).tools.slice(0, -1).every((tool) => tool.outputSchema));
  const result = await client.callTool({ name: "create_entities", arguments: { entities: people } });
  assert.deepEqual(result.structuredContent, { entities: people });
  assert.deepEqual(JSON.parse(run(["decode"], result.content[0].text)), people);
});
