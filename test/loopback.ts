import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { sha256 } from '@mathlens/core/files';

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

/** A hub with one model. `commits` gives each commit's folder, and `main()` the branch's commit. */
export function serveHub(commits, main) {
  return listen((request, response) => {
    const [, revision, file] = /resolve\/([^/]+)\/(.*)/.exec(request.url);
    const commit = revision === 'main' ? main() : revision;
    if (!commits[commit])
      return response.writeHead(404, { 'x-error-code': 'RevisionNotFound' }).end();
    const path = join(commits[commit], file);
    if (!existsSync(path))
      return response.writeHead(404, { 'x-error-code': 'EntryNotFound' }).end();
    const content = readFileSync(path);
    const headers = {
      'x-repo-commit': commit,
      etag: `"${sha256(content)}"`,
      'content-length': content.length,
    };
    response.writeHead(200, headers).end(content);
  });
}

/** Nx's API for a self-hosted cache. Returns the variables that point Nx at it. */
export async function serveNxCache() {
  const [entries, token] = [new Map(), 'for-tests'];
  const url = await listen(async (request, response) => {
    const body = await buffer(request);
    const known = entries.get(request.url);
    if (request.headers.authorization !== `Bearer ${token}`) return response.writeHead(401).end();
    if (request.method === 'GET') return response.writeHead(known ? 200 : 404).end(known);
    if (!known) entries.set(request.url, body);
    response.writeHead(known ? 409 : 200).end();
  });
  return {
    NX_SELF_HOSTED_REMOTE_CACHE_SERVER: url,
    NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: token,
  };
}
