// The HTTP server: who may ask, and what each address answers with.
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode, InputError } from '@mathlens/core/errors';
import { apiReply } from './api.ts';
import { libraryPath, parts, type Part } from './parts.ts';
import { libraryHtml, partHtml, servedPage } from './serve-page.ts';
import { currentTools, type Tools } from './tools.ts';

export type { Tools };

export interface Served {
  url: string;
  close(): Promise<void>;
}

interface Reply {
  status: number;
  type: 'text/html' | 'text/plain' | 'application/json';
  body: string;
  allow?: string;
}

/** Room for the longest conjecture, since percent-encoding takes up to nine bytes a character. */
const mostRequestBytes = 2 ** 18;

const json = (status: number, value: object): Reply => ({
  status,
  type: 'application/json',
  body: `${JSON.stringify(value)}\n`,
});

const markup = (body: string): Reply => ({ status: 200, type: 'text/html', body });

const isForApi = ({ url = '' }: IncomingMessage): boolean => /^\/api(?:[/?]|$)/.test(url);

const refusal = (request: IncomingMessage, status: number, error: string): Reply =>
  isForApi(request) ? json(status, { error }) : { status, type: 'text/plain', body: error };

/** Whether a browser sends it for another site's page. Programs send neither header. */
function isForeign({ headers }: IncomingMessage): boolean {
  if (['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']))) return true;
  return headers.origin !== undefined && headers.origin !== `http://${headers.host}`;
}

/** Undefined if it is too long. It is still read to its end, so that the client hears why. */
async function bodyOf(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= mostRequestBytes) chunks.push(chunk);
  }
  return size > mostRequestBytes ? undefined : Buffer.concat(chunks).toString();
}

async function replyTo(request: IncomingMessage, tools: Tools): Promise<Reply> {
  const { headers, method = '', url = '' } = request;
  // The Host header is checked against DNS rebinding. Any port passes, so that an SSH tunnel works.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ''))
    return refusal(request, 403, 'mathlens answers only to 127.0.0.1 and localhost.');
  const [path = '', ...search] = url.split('?');
  const query = new URLSearchParams(search.join('?'));
  const part = (Object.keys(parts) as Part[]).find((name) => path === `/answer/${name}`);
  const methods = ['GET', 'HEAD', ...(part || isForApi(request) ? ['POST'] : [])];
  if (!methods.includes(method)) {
    const allow = methods.join(', ');
    return { ...refusal(request, 405, `This address answers only ${allow}.`), allow };
  }
  if (path !== '/' && path !== libraryPath && !part && !isForApi(request))
    return refusal(request, 404, 'The page is at /, and the JSON API under /api/.');
  if (isForeign(request) && url !== '/') {
    const message = 'Another site may not put questions to mathlens. Paste the address to open it.';
    return refusal(request, 403, message);
  }
  const body = await bodyOf(request);
  if (body === undefined)
    return refusal(request, 413, `The request is over ${mostRequestBytes / 1024} KiB. Shorten it.`);
  const current = await currentTools(tools);
  if (isForApi(request)) return json(...(await apiReply(path, query, body, current)));
  if (part) return markup((await partHtml(part, new URLSearchParams(body), current)).markup);
  if (path === libraryPath) return markup(libraryHtml(current).markup);
  return markup(await servedPage(query, current));
}

/** Serves the page and the JSON API on the loopback address. With port 0, any free port is taken. */
export async function serve(tools: Tools, port: number = 0): Promise<Served> {
  const server = createServer({ maxHeaderSize: mostRequestBytes }, (request, response) => {
    function send({ status, type, body, allow }: Reply): void {
      response.writeHead(status, {
        'content-type': `${type}; charset=utf-8`,
        'content-security-policy': "frame-ancestors 'none'",
        'x-content-type-options': 'nosniff',
        ...(allow && { allow, connection: 'close' }),
      });
      response.end(body);
    }
    replyTo(request, tools).then(send, (error: unknown) => {
      // The page gives up a request once more is typed.
      if (errorCode(error) === 'ECONNRESET') return;
      console.error(error);
      send(refusal(request, 500, 'mathlens failed. The terminal that runs it says why.'));
    });
  });
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    const cause = { EADDRINUSE: 'is in use', EACCES: 'is not yours to use' }[
      errorCode(error) ?? ''
    ];
    if (!cause) throw error;
    throw new InputError(`Port ${port} ${cause}. Choose another with --port, or 0 for any.`);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
