import { request } from 'node:http';
import { afterAll, expect, test } from 'vitest';
import { serve } from '../src/serve/server.ts';

const { url, close } = await serve({});
afterAll(close);

const statusOf = (path, options) =>
  new Promise((done, fail) =>
    request(new URL(path, url), options, (response) => done(response.resume().statusCode))
      .on('error', fail)
      .end(),
  );
const answerTo = async (formula) =>
  (await fetch(`${url}?${new URLSearchParams({ formula })}`)).text();

test('it listens on loopback, and answers only its own page', async () => {
  expect(new URL(url).hostname).toBe('127.0.0.1');
  const statuses = await Promise.all([
    statusOf('/'),
    statusOf('/', { headers: { host: 'other.example' } }),
    statusOf('/?formula=x', { headers: { 'sec-fetch-site': 'cross-site' } }),
    statusOf('/', { method: 'POST' }),
    statusOf('/package.json'),
  ]);
  expect(statuses).toEqual([200, 403, 403, 405, 404]);
});

test('with no probe and no index it draws trees, and names what is wrong', async () => {
  expect(await answerTo('x^2+1')).toMatch(/Its operator tree[^]*<svg[^]*--index/);
  expect(await answerTo('(x')).toContain('This cannot be parsed');
  expect(await answerTo(`${'x+'.repeat(100)}x`)).toContain('The formula has 201 tokens');
  expect(await answerTo('x'.repeat(2001))).toContain('over 2,000 characters');
});

test('a port in use is named', async () => {
  await expect(serve({}, Number(new URL(url).port))).rejects.toThrow(/is in use.*--port/);
});
