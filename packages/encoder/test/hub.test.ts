import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { sha256 } from '@mathlens/compute/files';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { embed, HubUnreachable, openCheckpoint } from '../src/index.ts';

/** A hub on loopback that holds the tiny BERT as `lab/tiny`, once known as `old`. */
async function startHub() {
  const hub = {
    commit: 'a'.repeat(40),
    requests: [],
    failures: 0,
    token: undefined,
    corrupt: false,
  };
  const server = createServer((request, response) => {
    hub.requests.push(`${request.method} ${request.url}`);
    const [, id, revision, file] = /^\/(.*)\/resolve\/(.*)\/(.*)$/.exec(request.url);
    const answer = (status, headers, body) => response.writeHead(status, headers).end(body);
    if (hub.failures-- > 0) return answer(503);
    if (id === 'old') return answer(307, { location: `/lab/tiny/resolve/${revision}/${file}` });
    if (id !== 'lab/tiny') return answer(401, { 'x-error-code': 'RepoNotFound' });
    if (hub.token && request.headers.authorization !== `Bearer ${hub.token}`) {
      return answer(401, { 'x-error-code': 'GatedRepo' });
    }
    if (!['main', hub.commit].includes(revision))
      return answer(404, { 'x-error-code': 'RevisionNotFound' });
    if (file === 'tokenizer_config.json' || !existsSync(fixture(`tiny-bert/${file}`)))
      return answer(404, { 'x-error-code': 'EntryNotFound' });
    const body = readFileSync(fixture(`tiny-bert/${file}`));
    const headers = {
      etag: `"${sha256(body)}"`,
      'x-repo-commit': hub.commit,
      'content-length': body.length,
    };
    answer(200, headers, hub.corrupt ? body.reverse() : body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${server.address().port}`);
  vi.stubEnv('HF_HOME', scratchFolder());
  for (const name of ['HF_HUB_OFFLINE', 'HF_HUB_CACHE', 'HF_TOKEN']) vi.stubEnv(name, '');
  return Object.assign(hub, { stop });
}

const vectorsOf = async (source) => embed(await openCheckpoint(source), [['x', '+', 'Y']]);
const revisionOf = async (source) => (await (await openCheckpoint(source)).info()).revision;

test("a model is fetched once, into the layout of Python's cache", async () => {
  const hub = await startHub();
  expect(await vectorsOf({ id: 'lab/tiny' })).toEqual(
    await vectorsOf({ folder: fixture('tiny-bert') }),
  );
  const folder = join(process.env.HF_HOME, 'hub/models--lab--tiny');
  expect(readFileSync(join(folder, 'refs/main'), 'utf8')).toBe(hub.commit);
  expect(existsSync(join(folder, 'snapshots', hub.commit, 'model.safetensors'))).toBe(true);
  hub.requests = [];
  await vectorsOf({ id: 'lab/tiny', revision: hub.commit });
  expect(hub.requests).toEqual([]);
});

test('main is followed while the hub answers, and remembered when it does not', async () => {
  const hub = await startHub();
  expect(await revisionOf({ id: 'lab/tiny' })).toBe('a'.repeat(40));
  hub.commit = 'b'.repeat(40);
  expect(await revisionOf({ id: 'lab/tiny' })).toBe('b'.repeat(40));
  hub.stop();
  expect(await revisionOf({ id: 'lab/tiny' })).toBe('b'.repeat(40));
  await expect(openCheckpoint({ id: 'lab/other' })).rejects.toThrow(HubUnreachable);
});

test('HF_HUB_OFFLINE sends nothing', async () => {
  const hub = await startHub();
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  await expect(openCheckpoint({ id: 'lab/tiny' })).rejects.toThrow('HF_HUB_OFFLINE is set');
  expect(hub.requests).toEqual([]);
});

test('a renamed model and a passing fault are got past', async () => {
  const hub = await startHub();
  hub.failures = 1;
  expect(await revisionOf({ id: 'old' })).toBe(hub.commit);
});

test('an unknown model, an unknown revision and a gated model are told apart', async () => {
  const hub = await startHub();
  await expect(openCheckpoint({ id: 'lab/tinny' })).rejects.toThrow(
    'The hub has no model lab/tinny',
  );
  await expect(openCheckpoint({ id: 'lab/tiny', revision: 'v9' })).rejects.toThrow(
    'has no revision v9',
  );
  hub.token = 'made-up';
  await expect(openCheckpoint({ id: 'lab/tiny' })).rejects.toThrow('is gated');
  vi.stubEnv('HF_TOKEN', hub.token);
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
});

test('a damaged download never enters the cache', async () => {
  const hub = await startHub();
  hub.corrupt = true;
  await expect(openCheckpoint({ id: 'lab/tiny' })).rejects.toThrow('SHA-256');
  hub.corrupt = false;
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
});
