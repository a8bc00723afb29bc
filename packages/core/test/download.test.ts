import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { sha256 } from '@mathlens/core/files';
import { describe, expect, it } from 'vitest';
import { download } from '../src/download.ts';
import { serve } from '../../../test/file-server.ts';
import { folderWith } from '../../../test/scratch.ts';

const content = Buffer.from(Array.from({ length: 2000 }, (_, i) => `row ${i}\n`).join(''));
const checks = { sha256: sha256(content), bytes: content.length };
const quick = { attempts: 3, backoffMs: 1 };
const freshPath = () => join(folderWith(), 'data', 'file.txt');

function sendRange(request, response, body = content, etag = '"1"') {
  const stale = (request.headers['if-range'] ?? etag) !== etag;
  const offset = stale ? 0 : Number(/\d+/.exec(request.headers.range ?? '0')[0]);
  response.writeHead(offset ? 206 : 200, {
    etag,
    'content-length': body.length - offset,
    ...(offset && { 'content-range': `bytes ${offset}-${body.length - 1}/${body.length}` }),
  });
  response.end(body.subarray(offset));
}

/** Sends the first 5,000 bytes, and breaks the connection once the client has stored them. */
function breaking(then) {
  let socket;
  return {
    answer(request, response, earlier) {
      if (earlier > 0) return then(request, response);
      socket = response.socket;
      response.writeHead(200, { etag: '"1"', 'content-length': content.length });
      response.write(content.subarray(0, 5000));
    },
    progress: (_, done) => done === 5000 && socket.destroy(),
  };
}

describe('download', () => {
  it('outlasts a rate limit, unless the server asks for too long a pause', async () => {
    const limited = await serve((request, response, earlier) =>
      earlier < 6 ? response.writeHead(429).end() : sendRange(request, response),
    );
    const destination = freshPath();
    await download({ url: limited.url, destination, ...checks }, quick);
    expect(readFileSync(destination)).toEqual(content);

    const spent = await serve((_, response) =>
      response.writeHead(429, { 'retry-after': '3600' }).end(),
    );
    await expect(download({ url: spent.url, destination: freshPath() }, quick)).rejects.toThrow(
      '429 Too Many Requests. Try again in 3600 s.',
    );
    expect(spent.requests).toHaveLength(1);
  });

  it('fetches once, reports progress and leaves only the file', async () => {
    const { url, requests } = await serve((request, response) => sendRange(request, response));
    const destination = freshPath();
    const told = [];
    const request = { url, destination, ...checks, progress: (...args) => told.push(args) };
    await Promise.all([download(request), download(request)]);
    await download(request);
    expect(readFileSync(destination)).toEqual(content);
    expect(readdirSync(dirname(destination))).toEqual(['file.txt']);
    expect(requests).toHaveLength(1);
    expect(told.at(-1)).toEqual(['Downloading file.txt', content.length, content.length]);
  });

  it.each([checks, {}])('resumes a broken transfer, given %o', async (known) => {
    const { answer, progress } = breaking(sendRange);
    const { url, requests } = await serve(answer);
    const destination = freshPath();
    await download({ url, destination, progress, ...known }, quick);
    expect(readFileSync(destination)).toEqual(content);
    expect(requests.map(({ range }) => range)).toEqual([undefined, 'bytes=5000-']);
  });

  it('starts again when a file without a checksum has changed meanwhile', async () => {
    const changed = Buffer.from(content.toString().toUpperCase());
    const { answer, progress } = breaking((...pair) => sendRange(...pair, changed, '"2"'));
    const destination = freshPath();
    await download({ url: (await serve(answer)).url, destination, progress }, quick);
    expect(readFileSync(destination)).toEqual(changed);
  });

  it('starts again when the server ignores ranges', async () => {
    const { answer, progress } = breaking((_, response) => response.end(content));
    const destination = freshPath();
    await download({ url: (await serve(answer)).url, destination, progress, ...checks }, quick);
    expect(readFileSync(destination)).toEqual(content);
  });

  it('replaces a damaged file and a stale partial one', async () => {
    const { url } = await serve((request, response) => sendRange(request, response));
    const destination = join(folderWith({ file: 'damaged' }), 'file');
    writeFileSync(`${destination}.partial`, 'stale');
    await download({ url, destination, ...checks }, quick);
    expect(readFileSync(destination)).toEqual(content);
  });

  it('accepts a body that the server gzipped unasked', async () => {
    const { url } = await serve((_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(content)),
    );
    const destination = freshPath();
    await download({ url, destination, ...checks }, quick);
    expect(readFileSync(destination)).toEqual(content);
  });

  it.each([
    [Buffer.from(content).fill(32, 0, 1), /its SHA-256 is \w+ where \w+ was expected/],
    [Buffer.concat([content, content]), /more than the \d+ bytes expected/],
  ])('keeps nothing of a wrong file (%#)', async (body, message) => {
    const { url } = await serve((_, response) => response.end(body));
    const destination = freshPath();
    await expect(download({ url, destination, ...checks }, quick)).rejects.toThrow(message);
    expect(readdirSync(dirname(destination))).toEqual([]);
  });

  it.each([
    [404, 1],
    [503, 3],
  ])('gives up on status %i after %i tries', async (status, tries) => {
    const { url, requests } = await serve((_, response) => response.writeHead(status).end());
    const destination = freshPath();
    await expect(download({ url, destination }, quick)).rejects.toThrow(`answered ${status}`);
    expect(requests).toHaveLength(tries);
    expect(existsSync(destination)).toBe(false);
  });

  it('gives up on a silent server', async () => {
    const { url } = await serve(() => {});
    const patience = { ...quick, stallMs: 50 };
    await expect(download({ url, destination: freshPath() }, patience)).rejects.toThrow(
      'sent nothing for 0.05 s',
    );
  });
});
