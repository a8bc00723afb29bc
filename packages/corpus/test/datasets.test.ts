import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { sha256 } from '@mathlens/core/files';
import { zipSync } from 'fflate';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { datasetFile, datasetManifest, datasetNames } from '../src/datasets/datasets.ts';
import { readOperatorTrees } from '../src/index.ts';
import { localCopy } from '../src/datasets/local-copy.ts';
import { serve, serveProxy } from '../../../test/file-server.ts';
import { folderWith } from './scratch.ts';

describe('manifests', () => {
  it.each([...datasetNames, 'ps-proofwiki', 'proofwiki-topics'])('%s is complete', async (name) => {
    const { licence, credit, modelWritten, files, corpus = [] } = await datasetManifest(name);
    expect(licence && credit).toBeTruthy();
    expect(modelWritten).toBe(name === 'sample');
    expect(files.map(({ path }) => path)).toEqual(expect.arrayContaining(corpus));
    for (const file of files.filter(({ path }) => path !== 'latex_representation_v3.zip')) {
      expect(file.sha256).toMatch(/^[0-9a-f]{64}$/);
      if (name !== 'sample') expect(file.url).toMatch(/^https:.*\/[0-9a-f]{40}\//);
    }
  });

  it('names what is unknown', async () => {
    await expect(datasetFile('mathse', 'a')).rejects.toThrow('Choose from math-se');
    await expect(datasetFile('sample', '../a')).rejects.toThrow('has no file ../a');
  });
});

it('the built-in sample has 3,000 distinct formulas of real lengths, which all parse', async () => {
  const { trees, rejected } = await readOperatorTrees([
    await datasetFile('sample', 'formulas.txt'),
  ]);
  expect(rejected).toEqual([]);
  const sequences = trees.map(({ tokens }) => tokens.map(({ text }) => text).join(' '));
  expect(new Set(sequences).size).toBe(3000);
  const lengths = trees.map(({ tokens }) => tokens.length);
  expect([Math.min(...lengths), Math.max(...lengths)]).toEqual([3, 64]);
  expect(lengths.reduce((a, b) => a + b) / 3000).toBeCloseTo(16, 0);
});

describe('a local copy', () => {
  let file, requests, cache, status;
  beforeEach(async () => {
    status = 200;
    const server = await serve((_, response) => response.writeHead(status).end('x+1'));
    requests = server.requests;
    file = { path: 'a/b.txt', url: server.url, bytes: 3, sha256: sha256('x+1') };
    cache = folderWith();
    vi.stubEnv('MATHLENS_CACHE', cache);
    vi.stubEnv('MATHLENS_DATA', '');
  });
  afterEach(() => vi.unstubAllEnvs());

  it('comes from a mirror named relative to the working directory', async () => {
    const mirror = folderWith({ 'set/a/b.txt': 'x+1' });
    vi.stubEnv('MATHLENS_DATA', relative(process.cwd(), mirror));
    expect(await localCopy('set', file)).toBe(join(mirror, 'set/a/b.txt'));
    expect(requests).toEqual([]);
  });

  it('is downloaded when the mirror lacks it', async () => {
    vi.stubEnv('MATHLENS_DATA', folderWith());
    const path = await localCopy('set', file);
    expect(path).toBe(join(cache, 'datasets/set/a/b.txt'));
    expect(readFileSync(path, 'utf8')).toBe('x+1');
  });

  it('is downloaded through HTTP_PROXY', async () => {
    const asked = await serveProxy();
    const { localCopy } = await import('../src/datasets/local-copy.ts');
    expect(readFileSync(await localCopy('set', file), 'utf8')).toBe('x+1');
    expect(asked).toEqual(['GET /file']);
  });

  it('is never a login page, even without a checksum', async () => {
    const { url } = await serve((_, response) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end('x+1'),
    );
    await expect(localCopy('set', { path: 'a.zip', url })).rejects.toThrow('a web page came');
    expect(readFileSync(await localCopy('set', { ...file, url }), 'utf8')).toBe('x+1');
  });

  it('is a sound zip of the right kind, where no checksum is known', async () => {
    const zipOf = (name, text) => Buffer.from(zipSync({ [name]: Buffer.from(text) }, { level: 0 }));
    const rows = 'formula\n'.padEnd(300, 'x\n');
    const good = zipOf('1.tsv', rows);
    const flipped = Buffer.from(good).fill('y', 100, 101);
    let body;
    const server = await serve((_, response) => response.end(body));
    const zipped = { path: 'a.zip', url: server.url, zip: { leastBytes: 300, holds: '.tsv' } };
    const path = join(cache, 'datasets/set/a.zip');
    for (const [wrong, cause] of [
      [zipOf('1.tsv', 'x'), 'at least 300 were expected'],
      [zipOf('notes.txt', rows), 'it holds no .tsv file'],
      [good.subarray(0, 350), 'it is a damaged archive'],
      [flipped, '1.tsv fails its checksum'],
    ]) {
      body = wrong;
      await expect(localCopy('set', zipped)).rejects.toThrow(cause);
      expect(existsSync(path)).toBe(false);
    }
    body = good;
    await localCopy('set', zipped);
    await localCopy('set', zipped);
    expect(server.requests).toHaveLength(5);
    writeFileSync(path, flipped);
    expect(readFileSync(await localCopy('set', zipped))).toEqual(good);
  });

  it('refuses a changed file in the mirror, and a mirror that is not there', async () => {
    vi.stubEnv('MATHLENS_DATA', folderWith({ 'set/a/b.txt': 'x+2' }));
    await expect(localCopy('set', file)).rejects.toThrow('not the file that the manifest lists');
    vi.stubEnv('MATHLENS_DATA', join(cache, 'none'));
    await expect(localCopy('set', file)).rejects.toThrow('which does not exist');
  });

  it('says how to work offline when the download fails', async () => {
    status = 404;
    await expect(localCopy('set', file)).rejects.toThrow(
      /404.*Finished files are kept.*set\/a\/b.txt.*MATHLENS_DATA/,
    );
  });
});
