import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { checkpointFingerprint, embed, HubUnreachable, openCheckpoint } from '../src/index.ts';
import { startHub } from './mock-hub.ts';

const vectorsOf = async (source) =>
  embed(await openCheckpoint(source), [['x', '+', 'Y']], { onWarning() {} });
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
  hub.refusals = [[503], [500]];
  expect(await vectorsOf({ id: 'old' })).toEqual(await vectorsOf({ folder: fixture('tiny-bert') }));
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

test.each([
  [403, { 'x-error-message': 'Access to this resource is disabled.' }, 'has been disabled'],
  [403, { 'x-error-code': 'GatedRepo' }, 'is gated'],
  [403, {}, 'refuses access to lab/tiny'],
  [429, { 'retry-after': '3600' }, 'too many requests'],
])('status %d with %o is explained', async (status, headers, message) => {
  const hub = await startHub();
  hub.refusals = [[status, headers]];
  await expect(openCheckpoint({ id: 'lab/tiny' })).rejects.toThrow(message);
});

test.each([{ 'retry-after': '2' }, { ratelimit: '"resolvers";r=0;t=2' }])(
  'the pause in %o is kept',
  async (headers) => {
    const hub = await startHub();
    hub.refusals = [[429, headers]];
    const started = performance.now();
    expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
    expect(performance.now() - started).toBeGreaterThan(1900);
  },
);

test('HF_TOKEN comes before HF_TOKEN_PATH, and that before the saved token', async () => {
  const hub = await startHub();
  hub.token = 'made-up';
  writeFileSync(join(process.env.HF_HOME, 'token'), 'made-up\n');
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
  const path = join(scratchFolder(), 'other');
  writeFileSync(path, 'stale');
  vi.stubEnv('HF_TOKEN_PATH', path);
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow(`not accept the token in ${path}`);
  vi.stubEnv('HF_TOKEN', 'made-up');
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
  vi.stubEnv('HF_TOKEN', 'made\nup');
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow('a token and nothing else');
});

test('a broken download is resumed, and the file server never sees the token', async () => {
  const hub = await startHub();
  vi.stubEnv('HF_TOKEN', (hub.token = 'made-up'));
  hub.broken = 'model.safetensors';
  await vectorsOf({ id: 'lab/tiny' });
  expect(hub.transfers.map(({ range, authorization }) => [range, authorization])).toEqual([
    [undefined, undefined],
    ['bytes=1000-', undefined],
  ]);
});

test.each([
  ['model.safetensors', 'SHA-256'],
  ['tokenizer.json', 'git SHA-1'],
])('a damaged %s never enters the cache', async (file, message) => {
  const hub = await startHub();
  hub.corrupt = file;
  await expect(vectorsOf({ id: 'lab/tiny' })).rejects.toThrow(message);
  hub.corrupt = undefined;
  expect(await vectorsOf({ id: 'lab/tiny' })).toEqual(
    await vectorsOf({ folder: fixture('tiny-bert') }),
  );
});

test('older forms and shards are found on the hub', async () => {
  await startHub('tiny-roberta-shards');
  expect(await vectorsOf({ id: 'lab/tiny' })).toEqual(
    await vectorsOf({ folder: fixture('tiny-roberta-shards') }),
  );
});

test('a model that Python cached opens offline, with no record of the files that it lacks', async () => {
  const hub = await startHub();
  const [folder, model] = [
    join(process.env.HF_HOME, 'hub/models--lab--tiny'),
    fixture('tiny-bert-stream'),
  ];
  cpSync(model, join(folder, 'snapshots', hub.commit), { recursive: true });
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  expect(await vectorsOf({ id: 'lab/tiny', revision: hub.commit })).toEqual(
    await vectorsOf({ folder: model }),
  );
});

test('a hub that fails for a while cannot make a tokenizer lose its settings', async () => {
  const hub = await startHub();
  const checkpoint = await openCheckpoint({ id: 'lab/tiny' });
  hub.refusals = [[503, { 'retry-after': '3600' }]];
  await expect(checkpoint.tokenizerFiles()).rejects.toThrow(HubUnreachable);
});

test('a fingerprint and random weights download no weights', async () => {
  const hub = await startHub();
  const borrower = { folder: fixture('tiny-bert'), tokenizer: { id: 'lab/tiny' } };
  const sources = [{ id: 'lab/tiny' }, { id: 'lab/tiny', randomWeights: 1 }, borrower];
  const before = await Promise.all(sources.map(checkpointFingerprint));
  await (await openCheckpoint(sources[1])).fetch();
  await vectorsOf(sources[1]);
  hub.commit = 'b'.repeat(40);
  const after = await Promise.all(sources.map(checkpointFingerprint));
  expect(new Set([...before, ...after]).size).toBe(6);
  expect(hub.requests.filter((request) => /safetensors|\.bin/.test(request))).toEqual([]);
});
