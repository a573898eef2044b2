// Debugs a page through `afterimage mcp`, as an agent would. Arguments: the program, and the test pages' address.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, pages] = process.argv.slice(2);
const client = new Client({ name: "test", version: "0" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));

const file = "bug.json";
const call = (name, args) => client.callTool({ name, arguments: { file, ...args } }, undefined, { timeout: 300_000 });
async function ask(name, args) {
  const { isError, content } = await call(name, args);
  assert(!isError, content[0].text);
  return { text: content[0].text, picture: content[1] && Buffer.from(content[1].data, "base64") };
}
async function refusal(name, args) {
  const { isError, content } = await call(name, args);
  assert(isError, content[0].text);
  return content[0].text;
}

const { tools } = await client.listTools();
assert(tools.every((tool) => tool.description && tool.inputSchema.required.includes("file")));

await ask("capture", { url: `${pages}bugs/missing-mipmaps.html?still`, wait: "window.scene" });
assert.match((await ask("check")).text, /^error: incomplete-texture at #/);
assert.match((await ask("check", { rules: ["all=off"] })).text, /1 silenced$/);
assert.match((await ask("info")).text, /Pass 1 → canvas/);
const at = Number((await ask("commands", { draws: true })).text.match(/#(\d+).*$/)[1]);
assert.match((await ask("pixel", { x: 190, y: 170 })).text, new RegExp(`#${at} `));
await ask("capture", { url: `${pages}bugs/missing-mipmaps.html?fixed&still`, wait: "window.scene", file: "fixed.json" });
assert.match((await ask("diff", { other: "fixed.json" })).text, /texture2/);
assert.match((await ask("state", { at })).text, /NEAREST_MIPMAP_LINEAR/);
const whole = (await ask("replay")).picture;
assert.equal(whole.readUInt32BE(16), 256);
assert.notDeepEqual((await ask("replay", { skip: [at] })).picture, whole);
assert.match((await ask("replay", { at, overlay: "highlight" })).text, /10,816 pixels/);
const shader = (await ask("state", { at })).text.match(/fragment.*?(shader\d+)/i)[1];
const source = (await ask("export", { what: shader })).text.split("\n");
const line = source.findIndex((text) => text.includes("color ="));
assert.match((await ask("watch", { at, pixel: [190, 170], line: line + 1, expression: "color" })).text, /0, 0, 0, 1/);
const edit = (replace) => ({ shaders: [{ shader, find: "color =", replace }] });
assert.notDeepEqual((await ask("replay", edit("color = 0.5 +"))).picture, whole);
assert.match(await refusal("replay", edit("colour =")), /colour/);
assert.deepEqual((await ask("replay")).picture, whole);
assert.equal((await ask("export", { what: "texture1" })).picture.readUInt32BE(16), 8);
assert.match((await ask("export")).text, /texture2 /);
assert.match((await ask("export", { what: "program1", part: { stage: "vertex" } })).text, /^1\t#version 300 es/);
assert.match((await ask("export", { what: "buffer1" })).text, /\d,/);
assert.match((await ask("watch", { at, vertex: 1, line: 7, expression: "gl_VertexID + 41" })).text, /^42$/m);
assert.match((await ask("trace", { at, vertex: 1 })).text, /No statement gives NaN[^]*gl_Position = /);
assert.match(await refusal("trace", { at }), /either `pixel` or `vertex`/);

await ask("capture", { url: `${pages}load/draws.html?n=100`, wait: "window.scene", file: "many.json" });
assert.match((await ask("commands", { file: "many.json" })).text, /353 more lines: ask again with offset 150$/);
assert.match((await ask("commands", { file: "many.json", offset: 150 })).text, /^#150 /);

assert.match(await refusal("info", { file: "absent.json" }), /cannot read absent.json/);
assert.match(await refusal("state", { at: 1e6 }), /numbered from 0/);
assert.match(await refusal("state", { command: 1 }), /unknown field `command`, expected one of/);
writeFileSync("notes.txt", "mine");
assert.match(await refusal("capture", { url: pages, file: "notes.txt" }), /not a capture/);
assert.equal(readFileSync("notes.txt", "utf8"), "mine");
assert.deepEqual((await ask("replay")).picture, whole);
await client.close();
