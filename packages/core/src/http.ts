// HTTP requests, through the proxies in HTTP_PROXY and HTTPS_PROXY, except for hosts in NO_PROXY.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, Response, RetryHandler } from 'undici';
import { errorCode, errorMessage } from './errors.ts';

/** What this module's responses share with those of Node's own `fetch`. */
export interface Answer {
  status: number;
  headers: { get(name: string): string | null | undefined; has(name: string): boolean };
}

/** No answer came, or it broke off. */
export interface NetworkFault {
  kind: 'unreachable' | 'broken' | 'silent' | 'other';
  cause: string;
}

interface HttpRequest {
  headers?: Record<string, string>;
  /** The silence after which a request fails. */
  stallMs: number;
}

/** How long to wait before another try, or nothing to let this outcome stand. */
export type RetryPolicy = (outcome: Answer | NetworkFault, tries: number) => number | undefined;

const transientStatuses = [408, 429, ...Array.from({ length: 100 }, (_, at) => 500 + at)];

/** Whether a later try may get another answer. */
export const isTransient = ({ status }: Answer): boolean => transientStatuses.includes(status);

/** The pause in `Retry-After`, or else the time until a spent `RateLimit` is renewed. */
export function askedPauseMs({ status, headers }: Answer): number | undefined {
  const renewal = status === 429 ? /;\s*t=(\d+)/.exec(headers.get('ratelimit') ?? '') : null;
  const after = headers.get('retry-after') ?? renewal?.[1] ?? '';
  const pauseMs = /^\d+$/.test(after) ? 1000 * Number(after) : Date.parse(after) - Date.now();
  return pauseMs > 0 ? pauseMs : undefined;
}

const faultCodes: [NetworkFault['kind'], RegExp][] = [
  ['unreachable', /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|E(NET|HOST)UNREACH)$|CONNECT_TIMEOUT/],
  ['silent', /^UND_ERR_(HEADERS|BODY)_TIMEOUT$/],
  ['broken', /^(ECONNRESET|EPIPE|ETIMEDOUT|UND_ERR_(?!ABORTED)|HPE_|Z_)/],
];

/** `fetch` wraps what went wrong on the network in a TypeError, and a proxy's refusal once more. */
export function networkFault(error: unknown): NetworkFault {
  const inner = (error as Error).cause;
  if (inner && typeof errorCode(error) !== 'string') return networkFault(inner);
  const code = errorCode(error) ?? '';
  const kind = faultCodes.find(([, codes]) => codes.test(code))?.[0] ?? 'other';
  return { kind, cause: errorMessage(error) || code };
}

type Head = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers'>;

function answerOf({ statusCode, headers }: Head): Answer {
  const values = Object.entries(headers).map(([name, value]) => [name, String(value)] as const);
  return { status: statusCode, headers: new Map(values) };
}

/** undici's retry agent makes an error of a transient answer too. */
function outcomeOf(error: unknown): Answer | NetworkFault {
  if (errorCode(error) !== 'UND_ERR_REQ_RETRY') return networkFault(error);
  return answerOf(error as Head);
}

/** Kept so that connections are used again. An agent reads the proxies once, when it is made. */
const agents = new Map<number, Dispatcher>();

async function agentFor(stallMs: number): Promise<Dispatcher> {
  const { EnvHttpProxyAgent, Pool } = await import('undici');
  const known = agents.get(stallMs);
  if (known) return known;
  const timeouts = { headersTimeout: stallMs, bodyTimeout: stallMs };
  const pool = (origin: string | URL, options: object): Dispatcher =>
    new Pool(origin, { ...options, ...timeouts });
  try {
    // Many proxies open tunnels only to port 443, so plain HTTP is forwarded.
    const agent = new EnvHttpProxyAgent({ proxyTunnel: false, factory: pool, clientFactory: pool });
    agents.set(stallMs, agent);
    return agent;
  } catch {
    // The message leaves out the address, which may hold a password.
    throw new TypeError('HTTP_PROXY or HTTPS_PROXY is no address such as http://proxy:3128');
  }
}

/** Lengths and ranges must count the file's own bytes. */
const unencoded = { 'accept-encoding': 'identity' };

/**
 * One GET. It follows redirects, and takes no `authorization` header to another origin. It fails
 * as `fetch` does, with a TypeError for `networkFault`.
 */
export async function get(
  url: string,
  { headers, stallMs, signal }: HttpRequest & { signal?: AbortSignal },
): Promise<Response> {
  const { fetch } = await import('undici');
  const dispatcher = await agentFor(stallMs);
  return fetch(url, { headers: { ...headers, ...unencoded }, signal, dispatcher });
}

/** The outcome of a HEAD request's last try. It follows no redirect. */
export async function head(
  url: string,
  { headers, stallMs, pauseMs }: HttpRequest & { pauseMs: RetryPolicy },
): Promise<Answer | NetworkFault> {
  const { request, RetryAgent } = await import('undici');
  const retry: RetryHandler.RetryCallback = (error, { state }, proceed) => {
    const pause = pauseMs(outcomeOf(error), state.counter);
    if (pause === undefined) proceed(error);
    else void sleep(pause).then(() => proceed(null));
  };
  try {
    const dispatcher = new RetryAgent(await agentFor(stallMs), {
      retry,
      statusCodes: transientStatuses,
    });
    const named = { 'user-agent': 'mathlens', ...headers, ...unencoded };
    return answerOf(await request(url, { method: 'HEAD', headers: named, dispatcher }));
  } catch (error) {
    return outcomeOf(error);
  }
}
