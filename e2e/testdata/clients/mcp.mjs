// One session of the official SDK's client with the server that .mcp.json names.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

const [modules, writeHollow, repair, writeEndless] = process.argv.slice(2);
const require = createRequire(`${modules}/`);
const { Client } = require('@modelcontextprotocol/sdk/client/index.js');
const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');

const client = new Client({ name: 'test', version: '1' });
const faults = [];
client.onerror = (error) => faults.push(error.message);
await client.connect(new StdioClientTransport({ ...JSON.parse(readFileSync('.mcp.json')).mcpServers.gutcheck, env: process.env }));
assert.match(client.getInstructions(), /check_task/);
// From here on the client checks each result against its tool's schema.
assert.deepEqual((await client.listTools()).tools.map((tool) => tool.name).sort(), ['check_task', 'explain_finding', 'verify_repair']);
const call = (name, input = {}, options = {}) => client.callTool({ name, arguments: input }, undefined, options);

assert.equal((await call('check_task')).structuredContent.outcome, 'done');
execSync(writeHollow);
const progress = [];
const held = await call('check_task', {}, { onprogress: (step) => progress.push(step) });
assert.equal(held.structuredContent.outcome, 'held');
assert.match(held.content[0].text, /HOLLOW total.test.mjs:4 totals/);
assert.ok(progress.length > 0 && progress.every((step, i) => step.message && step.progress > (progress[i - 1]?.progress ?? 0)), JSON.stringify(progress));
const { id } = held.structuredContent.open[0];

assert.match((await call('explain_finding', { id })).content[0].text, /totals[^]*passed/);
assert.equal((await call('verify_repair', { id })).structuredContent.repaired, false);
for (const [name, input, cause] of [['verify_repair', { id: 'nothing' }, /nothing/], ['verify_repair', {}, /id/], ['check_task', { directory: 'absent' }, /absent is not a folder/]]) {
  const refused = await call(name, input);
  assert.ok(refused.isError);
  assert.match(refused.content[0].text, cause);
}
assert.deepEqual(faults, []);

// The endless test holds the copy, so the next call can only answer if this one has really ended.
execSync(writeEndless);
const cancel = new AbortController();
const endless = call('check_task', {}, { signal: cancel.signal });
while (!existsSync('../started/now')) await sleep(20);
cancel.abort();
await assert.rejects(endless);
execSync(repair);
assert.equal((await call('verify_repair', { id }, { timeout: 50_000 })).structuredContent.repaired, true);
assert.match((await call('check_task')).content[0].text, /^gutcheck: done.*1 proven/);
await client.close();
console.log('ok');
