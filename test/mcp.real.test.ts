// `mathlens mcp` as an agent's host runs it: a process, driven by the SDK's own client.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeIndex } from '@mathlens/premises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { groupsIndex, lemma } from '../packages/premises/test/groups.ts';
import { scratchFolder } from './scratch.ts';

test('mcp --watch answers over stdio, with a lemma that was just saved', async () => {
  const folder = scratchFolder();
  await writeIndex(join(folder, 'index'), await groupsIndex(folder));
  const args = ['packages/cli/bin/mathlens.js', 'mcp', '--index', join(folder, 'index'), '--watch'];
  const client = new Client({ name: 'test', version: '1' });
  // Anything but the protocol on standard output would be one.
  const errors = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, stderr: 'pipe' }),
  );
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools).toHaveLength(3);
  const call = async (name, given) =>
    (await client.callTool({ name, arguments: given })).structuredContent;

  appendFileSync(join(folder, 'groups.tex'), lemma('new', 'A $p$-group is nilpotent.'));
  const { suggestions } = await call('suggest_premises', {
    text: 'A nilpotent group is solvable.',
  });
  const { file, line } = suggestions.find(({ id }) => id === 'new');
  expect(await call('look_up_statement', { id: 'new' })).toMatchObject({ file, line });
  expect((await call('parse_formula', { latex: '\\ord{G}' })).unknownCommands).toEqual([]);

  appendFileSync(join(folder, 'groups.tex'), '\\begin{lemma} Half');
  expect((await call('suggest_premises', { id: 'new' })).notices).toEqual([
    expect.stringMatching(/do not count yet.*groups\.tex/),
  ]);
  expect(errors).toEqual([]);
});
