// The JSON API and the MCP server, as editors and agents use them.
import { askPremises } from '@mathlens/premises/finder';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { groupsIndex } from '../../premises/test/groups.ts';
import { mcpServer } from '../src/serve/mcp.ts';
import { serve } from '../src/serve/server.ts';

const folder = scratchFolder(afterAll);
const index = await groupsIndex(folder);
const { url, close } = await serve({ index });
afterAll(close);
const query = { text: 'A finite group has a cyclic subgroup.', before: 'cor:prime', top: 2 };

async function api(path, body, headers) {
  const sent = typeof body === 'string' ? body : JSON.stringify(body);
  const response = await fetch(
    `${url}api/${path}`,
    body && { method: 'POST', body: sent, headers },
  );
  return [response.status, await response.json()];
}

async function clientOf(tools) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([mcpServer(tools).connect(far), client.connect(near)]);
  onTestFinished(() => client.close());
  // With the list, the client checks each result against its schema.
  return { client, names: (await client.listTools()).tools.map(({ name }) => name) };
}

test('the API answers as the library does, to an address and to a body', async () => {
  const answer = [200, await askPremises(index, query)];
  expect(await api('suggest', query)).toEqual(answer);
  expect(await api(`suggest?${new URLSearchParams(query)}`)).toEqual(answer);
  expect(await api('statement?id=cor:prime')).toMatchObject([
    200,
    { file: 'groups.tex', premises: [{ id: 'thm:lagrange' }] },
  ]);
  const [, { tokens, unknownCommands }] = await api('parse', { latex: '\\ord{G} = 7' });
  expect([tokens.map(({ text }) => text).join(''), unknownCommands]).toEqual(['|G|=7', []]);
  expect(await api('status')).toMatchObject([
    200,
    { version: 1, statements: 7, ordered: true, folder },
  ]);
});

test.each([
  ['suggest', {}, 400, 'Give the "text"'],
  ['suggest', { txet: 'A group' }, 400, '"txet" is not read'],
  ['suggest', { text: 'A group', top: 0 }, 400, '"top"'],
  ['suggest', '{"text": "$\\alpha$"}', 400, 'double each backslash'],
  ['suggest', { text: 'x'.repeat(300_000) }, 413, 'Shorten it'],
  ['statement', { id: 'prime' }, 404, 'Did you mean "cor:prime"'],
  ['parse', { latex: 'a + (b' }, 400, 'never closed'],
  ['other', {}, 404, '/api/suggest'],
])('mistake %# at /api/%s is named', async (path, body, status, message) => {
  expect(await api(path, body)).toMatchObject([
    status,
    { error: expect.stringContaining(message) },
  ]);
});

test("another site's page gets no answer", async () => {
  expect((await api('suggest', query, { origin: 'https://other.example' }))[0]).toBe(403);
});

test('the page marks a parse error, and keeps both fields without its script', async () => {
  const typed = new URLSearchParams({ formula: 'a + (b', conjecture: 'A group with $x^2^3$' });
  const page = await (await fetch(`${url}?${typed}`)).text();
  expect(page).toMatch(/value="a \+ \(b"[^]*a \+ <mark>\(<\/mark>b[^]*x\^2<mark>\^<\/mark>3/);
  expect(page.match(/<form /g)).toHaveLength(1);
});

test("the SDK's client calls each tool, and hears of its mistakes", async () => {
  const { client, names } = await clientOf({ index });
  expect(names).toEqual(['suggest_premises', 'look_up_statement', 'parse_formula']);
  const call = (name, given) => client.callTool({ name, arguments: given });
  const { structuredContent, content } = await call('suggest_premises', query);
  expect(await askPremises(index, query)).toMatchObject(structuredContent);
  expect(JSON.parse(content[0].text).suggestions).toHaveLength(2);
  expect((await call('look_up_statement', { id: 'thm:lagrange' })).structuredContent).toMatchObject(
    {
      citedBy: [{ id: 'cor:prime' }],
    },
  );
  const { tokens } = (await call('parse_formula', { latex: 'a + b' })).structuredContent;
  expect(tokens.map(({ head }) => head)).toEqual([2, 0, 2]);
  expect(await call('parse_formula', { latex: '(a' })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining('never closed') }],
  });
});

test('without an index, the one tool parses formulas', async () => {
  expect((await clientOf({})).names).toEqual(['parse_formula']);
});
