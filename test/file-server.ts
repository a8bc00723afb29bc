import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { onTestFinished, vi } from 'vitest';

/** A server for one test. `answer` is also told how many requests came before. */
export async function serve(answer) {
  const requests = [];
  const server = createServer((request, response) => {
    answer(request, response, requests.push(request.headers) - 1);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}/file`, requests };
}

/** Makes a server the HTTP_PROXY of the modules that are imported next. Returns what it relays. */
export async function serveProxy() {
  const asked = [];
  const { url } = await serve((request, response) => {
    const { method, headers } = request;
    asked.push(`${method} ${new URL(request.url).pathname}`);
    send(request.url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ).end();
  });
  for (const name of ['http_proxy', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HTTP_PROXY', new URL(url).origin);
  vi.resetModules();
  onTestFinished(() => vi.unstubAllEnvs());
  return asked;
}
