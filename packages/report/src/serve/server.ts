import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode, InputError } from '@mathlens/core/errors';
import { servedPage, type Tools } from './serve-page.ts';

export type { Tools };

export interface Served {
  url: string;
  close(): Promise<void>;
}

type Reply = [status: number, body: string];

/** Room for the longest conjecture, since percent-encoding takes up to nine bytes a character. */
const mostRequestBytes = 2 ** 16;

async function replyTo(
  { headers, method, url = '' }: IncomingMessage,
  tools: Tools,
): Promise<Reply> {
  // The Host header is checked against DNS rebinding. Any port passes, so that an SSH tunnel works.
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(headers.host ?? ''))
    return [403, 'mathlens answers only to 127.0.0.1 and localhost.'];
  if (method !== 'GET' && method !== 'HEAD') return [405, 'mathlens answers only GET.'];
  const [path, ...query] = url.split('?');
  if (path !== '/') return [404, 'The page is at /.'];
  const isForeign = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  if (isForeign && query.length > 0)
    return [403, 'Another site may not put questions to mathlens. Paste the address to open it.'];
  return [200, await servedPage(new URLSearchParams(query.join('?')), tools)];
}

/** Serves the page on the loopback address. With port 0, any free port is taken. */
export async function serve(tools: Tools, port: number = 0): Promise<Served> {
  const server = createServer({ maxHeaderSize: mostRequestBytes }, (request, response) => {
    function send([status, body]: Reply): void {
      response.writeHead(status, {
        'content-type': `text/${status === 200 ? 'html' : 'plain'}; charset=utf-8`,
        'content-security-policy': "frame-ancestors 'none'",
        'x-content-type-options': 'nosniff',
        ...(status === 405 && { allow: 'GET, HEAD', connection: 'close' }),
      });
      response.end(body);
    }
    replyTo(request, tools).then(send, (error: unknown) => {
      console.error(error);
      send([500, 'mathlens failed. The terminal that runs it says why.']);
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
