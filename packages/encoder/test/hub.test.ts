import {
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { serveProxy } from '../../../test/file-server.ts';
import { fixture, scratchFolder } from '../../../test/scratch.ts';
import { checkpointFingerprint, embed, HubUnreachable, openCheckpoint } from '../src/index.ts';
import { startHub } from './mock-hub.ts';

/** The pauses that were asked for, and the error code with which each kind of write fails. */
const system = vi.hoisted(() => ({ pauses: [], faults: {} }));
vi.mock('node:timers/promises', () => ({ setTimeout: async (ms) => void system.pauses.push(ms) }));
// Permissions would not stop tests that run as root.
vi.mock('node:fs/promises', async (original) => {
  const real = await original();
  const failing =
    (syscall) =>
    async (...args) => {
      const code = system.faults[syscall];
      if (code) throw Object.assign(new Error(code), { code, syscall });
      return real[syscall](...args);
    };
  return { ...real, mkdir: failing('mkdir'), symlink: failing('symlink') };
});
beforeEach(() => void Object.assign(system, { pauses: [], faults: {} }));

function warnings() {
  const spy = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => spy.mockRestore());
  return spy.mock.calls;
}

const cached = (...path) => join(process.env.HF_HOME, 'hub/models--lab--tiny', ...path);
/** All that a run reads of a model. */
async function contentOf(source, progress) {
  const checkpoint = await openCheckpoint(source, progress);
  await checkpoint.fetch();
  return [checkpoint.config, await checkpoint.tokenizerFiles()];
}
const tiny = await contentOf({ folder: fixture('tiny-bert') });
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

test.each(['HF_HUB_OFFLINE', 'TRANSFORMERS_OFFLINE'])('%s sends nothing', async (name) => {
  const hub = await startHub();
  vi.stubEnv(name, 'yes');
  await expect(openCheckpoint({ id: 'lab/tiny' })).rejects.toThrow(`${name} is set`);
  expect(hub.requests).toEqual([]);
  vi.stubEnv('HF_HUB_OFFLINE', '0');
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
});

test('HF_HUB_CACHE comes before HUGGINGFACE_HUB_CACHE, and that before HF_HOME', async () => {
  await startHub();
  vi.stubEnv('HUGGINGFACE_HUB_CACHE', '$HF_HOME/older');
  await revisionOf({ id: 'lab/tiny' });
  expect(readdirSync(process.env.HF_HOME)).toEqual(['older']);
  vi.stubEnv('HF_HUB_CACHE', '${HF_HOME}/newer');
  await revisionOf({ id: 'lab/tiny' });
  expect(readdirSync(process.env.HF_HOME).sort()).toEqual(['newer', 'older']);
});

test('descriptions and downloads go through HTTP_PROXY', async () => {
  const hub = await startHub();
  const asked = await serveProxy();
  const { openFiles } = await import('../src/hub/model-files.ts');
  const path = await (await openFiles({ id: 'lab/tiny' })).find('model.safetensors');
  expect(readFileSync(path).equals(readFileSync(fixture('tiny-bert/model.safetensors')))).toBe(
    true,
  );
  expect(asked).toEqual([...hub.requests, 'GET /model.safetensors']);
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
    expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
    expect(system.pauses).toEqual([2000]);
  },
);

test('a token is from HF_TOKEN, HUGGING_FACE_HUB_TOKEN, HF_TOKEN_PATH or a login, in this order', async () => {
  const hub = await startHub();
  hub.token = 'made-up';
  writeFileSync(join(process.env.HF_HOME, 'token'), 'made-up\n');
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
  rmSync(cached(), { recursive: true });
  const path = join(scratchFolder(), 'other');
  writeFileSync(path, 'stale');
  vi.stubEnv('HF_TOKEN_PATH', path);
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow(`not accept the token in ${path}`);
  vi.stubEnv('HUGGING_FACE_HUB_TOKEN', 'stale');
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow('token in HUGGING_FACE_HUB_TOKEN');
  vi.stubEnv('HF_TOKEN', 'made-up');
  expect(await revisionOf({ id: 'lab/tiny' })).toBe(hub.commit);
  vi.stubEnv('HF_TOKEN', 'made\nup');
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow('a token and nothing else');
  rmSync(cached(), { recursive: true });
  vi.stubEnv('HF_HUB_DISABLE_IMPLICIT_TOKEN', '1');
  await expect(revisionOf({ id: 'lab/tiny' })).rejects.toThrow('is gated');
});

test('a broken download is resumed, and the file server never sees the token', async () => {
  const hub = await startHub();
  vi.stubEnv('HF_TOKEN', (hub.token = 'made-up'));
  hub.broken = 'model.safetensors';
  await contentOf({ id: 'lab/tiny' }, (label, done) => {
    if (label.endsWith('safetensors') && done === 1000) hub.breakOff();
  });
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

test.each([
  ['a bare 404', () => ({}), false],
  ['a 404 with only a commit', (commit) => ({ 'x-repo-commit': commit }), false],
  ['EntryNotFound with no commit', () => ({ 'x-error-code': 'EntryNotFound' }), false],
  [
    'EntryNotFound',
    (commit) => ({ 'x-error-code': 'EntryNotFound', 'x-repo-commit': commit }),
    true,
  ],
])('only the hub itself can mark a file as absent: %s', async (_, headers, isMarked) => {
  const hub = await startHub();
  const file = 'tokenizer_config.json';
  hub.intercept = (asked) => asked === file && [404, headers(hub.commit)];
  await contentOf({ id: 'lab/tiny' });
  expect(existsSync(cached('.no_exist', hub.commit, file))).toBe(isMarked);
  hub.intercept = () => {};
  await contentOf({ id: 'lab/tiny' });
  expect(existsSync(cached('snapshots', hub.commit, file))).toBe(!isMarked);
});

const page = { 'content-type': 'text/html' };
test.each([
  [200, page, 'without a commit'],
  [200, { ...page, etag: '"page"' }, 'without a commit'],
  [200, { ...page, 'x-repo-commit': 'a'.repeat(40) }, 'without an ETag'],
  [200, { etag: '"x"', 'x-repo-commit': 'b'.repeat(40) }, 'the commit that was asked for'],
  [200, { ...page, etag: '"x"', 'x-repo-commit': 'a'.repeat(40) }, 'a web page came in its place'],
  [302, { location: '/lab/tiny/resolve/main/login' }, 'redirects without end'],
])('a login page with status %d and %o is never saved', async (status, headers, message) => {
  const hub = await startHub();
  hub.intercept = () => [status, headers];
  await expect(openCheckpoint({ id: 'lab/tiny', revision: hub.commit })).rejects.toThrow(message);
  const saved = readdirSync(process.env.HF_HOME, { recursive: true, withFileTypes: true });
  expect(saved.filter((entry) => !entry.isDirectory())).toEqual([]);
});

test.each([
  [401, { 'x-error-code': 'RepoNotFound' }, 'status 401'],
  [401, { 'x-error-code': 'GatedRepo' }, 'is gated'],
  [403, {}, 'refuses access'],
  [404, {}, 'status 404'],
  [200, page, 'login page'],
  [429, { 'retry-after': '200' }, 'too many requests'],
  [503, {}, 'status 503'],
])('a cached model opens at once on status %d with %o', async (status, headers, reason) => {
  const hub = await startHub();
  await contentOf({ id: 'lab/tiny' });
  const fingerprint = await checkpointFingerprint({ id: 'lab/tiny' });
  // As in a cache that Python filled.
  rmSync(cached('.no_exist'), { recursive: true, force: true });
  hub.intercept = () => [status, headers];
  const printed = warnings();
  expect(await checkpointFingerprint({ id: 'lab/tiny' })).toBe(fingerprint);
  expect(printed).toEqual([]);
  for (const revision of ['main', hub.commit])
    expect(await contentOf({ id: 'lab/tiny', revision }, () => {})).toEqual(tiny);
  expect(printed).toEqual([[expect.stringMatching(`lab/tiny, at aaaaaaa: .*${reason}`)]]);
  expect(system.pauses).toEqual([]);
});

test('what the cache lacks is waited for, and a refusal of it is explained', async () => {
  const hub = await startHub('tiny-roberta-shards');
  await contentOf({ id: 'lab/tiny' });
  const snapshot = cached('snapshots', hub.commit);
  const shard = readdirSync(snapshot).find((file) => /-of-/.test(file));
  rmSync(join(snapshot, shard));
  const source = { id: 'lab/tiny', revision: hub.commit };
  hub.refusals = [[403]];
  await expect(contentOf(source)).rejects.toThrow('refuses access');
  hub.refusals = [[429, { 'retry-after': '2' }]];
  await contentOf(source);
  expect([system.pauses, existsSync(join(snapshot, shard))]).toEqual([[2000], true]);
});

test.each(['EACCES', 'EROFS'])('a cache that gives %s serves what it has', async (code) => {
  const hub = await startHub();
  await contentOf({ id: 'lab/tiny' });
  rmSync(cached('.no_exist'), { recursive: true, force: true });
  const printed = warnings();
  system.faults.mkdir = code;
  hub.commit = 'b'.repeat(40);
  expect((await (await openCheckpoint({ id: 'lab/tiny' }, () => {})).info()).revision).toBe(
    'a'.repeat(40),
  );
  expect(printed).toEqual([[expect.stringContaining('main has moved on')]]);
  await expect(contentOf({ id: 'lab/tiny', revision: hub.commit })).rejects.toThrow(
    `lacks config.json of lab/tiny, and cannot be written (${code}). Point HF_HUB_CACHE`,
  );
  hub.commit = 'a'.repeat(40);
  rmSync(cached('refs'), { recursive: true });
  expect(await contentOf({ id: 'lab/tiny' })).toEqual(tiny);
});

test.each(['EPERM', 'ENOTSUP'])('a symlink that gives %s is done without', async (code) => {
  const hub = await startHub();
  const weights = (commit) => cached('snapshots', commit.repeat(40), 'model.safetensors');
  system.faults.symlink = code;
  await Promise.all([contentOf({ id: 'lab/tiny' }), contentOf({ id: 'lab/tiny' })]);
  expect([lstatSync(weights('a')).isFile(), readdirSync(cached('blobs'))]).toEqual([true, []]);
  // A blob that another commit links to must stay.
  for (const [commit, symlink] of [['b'], ['c', code]]) {
    [hub.commit, system.faults.symlink] = [commit.repeat(40), symlink];
    expect(await contentOf({ id: 'lab/tiny' })).toEqual(tiny);
  }
  expect(readFileSync(weights('b')).equals(readFileSync(weights('c')))).toBe(true);
  expect(hub.transfers).toHaveLength(2);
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
