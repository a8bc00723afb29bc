import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../../test/file-server.ts';
import { folderWith } from '../../../test/scratch.ts';
import { head } from '../src/http.ts';

afterEach(() => vi.unstubAllEnvs());

/** A proxy that answers by itself, and leaves requests for a tunnel to `onTunnel`. */
async function startProxy(onTunnel) {
  const [asked, tunnels] = [[], []];
  const proxy = createServer((request, response) => {
    asked.push([request.url, request.headers['proxy-authorization']]);
    response.end('from the proxy');
  }).on('connect', (request, socket) => {
    asked.push([request.url, request.headers.authorization]);
    tunnels.push(socket.on('error', () => {}));
    onTunnel(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of tunnels) socket.destroy();
    proxy.close().closeAllConnections();
  });
  return { host: `127.0.0.1:${proxy.address().port}`, asked };
}

/** Downloads as a process would that began with these variables. */
async function downloadWith(variables, url) {
  for (const name of ['http_proxy', 'https_proxy', 'no_proxy'])
    for (const spelling of [name, name.toUpperCase()]) vi.stubEnv(spelling, variables[spelling]);
  vi.resetModules();
  const { download } = await import('../src/download.ts');
  const destination = join(folderWith(), 'file');
  const headers = { authorization: 'Bearer made-up' };
  await download(
    { url, destination, headers },
    { attempts: 1, stallMs: variables.stallMs ?? 30_000 },
  );
  return readFileSync(destination, 'utf8');
}

test('HTTP_PROXY is used with its password, except for the hosts in NO_PROXY', async () => {
  const { url } = await serve((_, response) => response.end('from the server'));
  const { host, asked } = await startProxy();
  const HTTP_PROXY = `http://ada:made-up@${host}`;
  expect(await downloadWith({ HTTP_PROXY }, url)).toBe('from the proxy');
  expect(await downloadWith({ HTTP_PROXY, NO_PROXY: '127.0.0.1' }, url)).toBe('from the server');
  expect(asked).toEqual([[url, `Basic ${btoa('ada:made-up')}`]]);
});

test.each([
  ['refuses', (socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'), 'Proxy response (403)'],
  ['hangs up', (socket) => socket.destroy(), 'Could not download'],
  ['is silent', () => {}, 'sent nothing for 0.5 s', 500],
])(
  'an HTTPS_PROXY that %s gets no token, and gives a message',
  async (_, onTunnel, message, stallMs) => {
    const target = new URL((await serve(() => {})).url).host;
    const { host, asked } = await startProxy(onTunnel);
    await expect(
      downloadWith({ HTTPS_PROXY: `http://${host}`, stallMs }, `https://${target}/file`),
    ).rejects.toThrow(message);
    expect(asked).toEqual([[target, undefined]]);
  },
);

test('a proxy that is no address is named without its password', async () => {
  const { url } = await serve((_, response) => response.end());
  const { message } = await downloadWith({ HTTP_PROXY: 'ada:made-up@127.0.0.1' }, url).catch(
    (error) => error,
  );
  expect(message).toContain('HTTP_PROXY or HTTPS_PROXY is no address');
  expect(message).not.toContain('made-up');
});

test('a request is repeated until its policy lets an answer stand', async () => {
  const { url } = await serve((request, response, earlier) =>
    earlier === 0
      ? request.socket.destroy()
      : response.writeHead(500 + earlier, { 'content-length': 9 }).end(),
  );
  const seen = [];
  function pauseMs(outcome, tries) {
    seen.push([tries, outcome.kind ?? outcome.status]);
    return tries < 3 ? 1 : undefined;
  }
  expect((await head(url, { stallMs: 30_000, pauseMs })).status).toBe(502);
  expect(seen).toEqual([
    [1, 'broken'],
    [2, 501],
    [3, 502],
  ]);
});
