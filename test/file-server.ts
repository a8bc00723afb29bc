import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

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
