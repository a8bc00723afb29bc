import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { sha256 } from '@mathlens/core/files';
import { onTestFinished, vi } from 'vitest';
import { fixture, scratchFolder } from '../../../test/scratch.ts';

const gitName = (body) =>
  createHash('sha1').update(`blob ${body.length}\0`).update(body).digest('hex');

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const stop = () => void server.close().closeAllConnections();
  onTestFinished(stop);
  return { origin: `http://127.0.0.1:${server.address().port}`, stop };
}

/**
 * A hub on loopback that holds a fixture as `lab/tiny`, once known as `old`. Like the real one, it
 * sends small files itself and redirects to a file server for weights.
 */
export async function startHub(model = 'tiny-bert') {
  const hub = {
    commit: 'a'.repeat(40),
    requests: [],
    /** The headers of each request to the file server. */
    transfers: [],
    /** Answers to give before any other, each as [status, headers]. */
    refusals: [],
    /** Sees each request first, and may return such an answer. */
    intercept: () => {},
    token: undefined,
    /** The file to send backwards, and the one to hold back once, until `breakOff()` ends it. */
    corrupt: undefined,
    broken: undefined,
  };
  const contentOf = (file) => readFileSync(fixture(`${model}/${file}`));
  function send(request, response, file, headers) {
    const whole = hub.corrupt === file ? contentOf(file).reverse() : contentOf(file);
    const start = Number(/\d+/.exec(request.headers.range ?? '0')[0]);
    const range = start && {
      'content-range': `bytes ${start}-${whole.length - 1}/${whole.length}`,
    };
    response.writeHead(start ? 206 : 200, {
      ...headers,
      ...range,
      'content-length': whole.length - start,
    });
    if (hub.broken !== file || request.method === 'HEAD')
      return response.end(whole.subarray(start));
    hub.broken = undefined;
    hub.breakOff = () => response.destroy();
    response.write(whole.subarray(0, 1000));
  }
  const fileServer = await listen((request, response) => {
    hub.transfers.push(request.headers);
    send(request, response, request.url.slice(1));
  });
  const { origin, stop } = await listen((request, response) => {
    hub.requests.push(`${request.method} ${request.url}`);
    const [, id, revision, file] = /^\/(.*)\/resolve\/(.*)\/(.*)$/.exec(request.url);
    const answer = (status, headers) => response.writeHead(status, headers).end();
    const refusal = hub.refusals.shift() ?? hub.intercept(file, request.method);
    if (refusal) return answer(...refusal);
    if (id === 'old') return answer(307, { location: `/lab/tiny/resolve/${revision}/${file}` });
    if (id !== 'lab/tiny') return answer(401, { 'x-error-code': 'RepoNotFound' });
    const { authorization } = request.headers;
    if (hub.token && !authorization) return answer(401, { 'x-error-code': 'GatedRepo' });
    if (hub.token && authorization !== `Bearer ${hub.token}`)
      return answer(401, { 'x-error-message': 'Invalid credentials in Authorization header' });
    if (!['main', hub.commit].includes(revision))
      return answer(404, { 'x-error-code': 'RevisionNotFound' });
    const commit = { 'x-repo-commit': hub.commit };
    if (!existsSync(fixture(`${model}/${file}`)))
      return answer(404, { ...commit, 'x-error-code': 'EntryNotFound' });
    const body = contentOf(file);
    if (!/\.(safetensors|bin)$/.test(file))
      return send(request, response, file, { ...commit, etag: `"${gitName(body)}"` });
    answer(302, {
      ...commit,
      location: `${fileServer.origin}/${file}`,
      'x-linked-etag': `"${sha256(body)}"`,
      'x-linked-size': body.length,
    });
  });
  vi.stubEnv('HF_ENDPOINT', origin);
  vi.stubEnv('HF_HOME', scratchFolder());
  vi.stubEnv('HF_HUB_OFFLINE', '');
  onTestFinished(() => vi.unstubAllEnvs());
  return Object.assign(hub, { stop });
}
