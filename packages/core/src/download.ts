// Checked downloads. They go on from a partial file, even one that another process left.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { open, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Response } from 'undici';
import { errorCode, InputError } from './errors.ts';
import { sha256OfFile, withLock } from './files.ts';
import { askedPauseMs, get, isTransient, networkFault } from './http.ts';
import type { Progress } from './progress.ts';

export { askedPauseMs };

export interface Download {
  url: string;
  destination: string;
  sha256?: string;
  /** The name that git gives the file's content. */
  gitSha1?: string;
  bytes?: number;
  /** Where no checksum would tell, an answer in HTML is taken for a login page. */
  refuseWebPage?: boolean;
  /** Says what else is wrong with a file that has arrived, if anything. */
  faultOf?: (path: string) => Promise<string | undefined>;
  headers?: Record<string, string>;
  progress?: Progress;
  label?: string;
}

export interface Patience {
  /** How many tries in a row may bring nothing new. */
  attempts: number;
  /** The first pause between tries. Each next one is twice as long. */
  backoffMs: number;
  /** The silence after which a transfer counts as broken. */
  stallMs: number;
  /** How long to wait in all for a server that limits its rate, while nothing new comes. */
  rateLimitMs: number;
}

const usualPatience: Patience = {
  attempts: 5,
  backoffMs: 500,
  stallMs: 30_000,
  rateLimitMs: 600_000,
};
const longestPauseMs = 60_000;
const announcedPauseMs = 4000;

interface Failure {
  cause: string;
  retry: boolean;
  /** The pause that the server asked for. */
  pauseMs?: number;
  isRateLimit?: boolean;
}

const partialPath = (request: Download): string => `${request.destination}.partial`;
/** Holds the ETag or date of the version that the partial file is the beginning of. */
const validatorPath = (request: Download): string => `${request.destination}.partial-version`;

async function sizeOf(path: string): Promise<number | undefined> {
  try {
    return (await stat(path)).size;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

async function discardPartial(request: Download): Promise<void> {
  await rm(partialPath(request), { force: true });
  await rm(validatorPath(request), { force: true });
}

async function gitSha1OfFile(path: string, size: number): Promise<string> {
  const hash = createHash('sha1').update(`blob ${size}\0`);
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest('hex');
}

/** Says how the file at `path` differs from the one asked for, if it does. */
async function mismatch(path: string, request: Download): Promise<string | undefined> {
  const size = await sizeOf(path);
  if (size === undefined) return 'nothing arrived';
  if (request.bytes !== undefined && size !== request.bytes) {
    return `it has ${size} bytes where ${request.bytes} were expected`;
  }
  if (request.gitSha1 !== undefined) {
    const name = await gitSha1OfFile(path, size);
    if (name !== request.gitSha1)
      return `its git SHA-1 is ${name} where ${request.gitSha1} was expected`;
  }
  if (request.sha256 === undefined) return request.faultOf?.(path);
  const found = await sha256OfFile(path);
  if (found === request.sha256.toLowerCase()) return undefined;
  return `its SHA-256 is ${found} where ${request.sha256} was expected`;
}

const hasChecksum = ({ sha256, gitSha1 }: Download): boolean => (sha256 ?? gitSha1) !== undefined;

/** Without a checksum, only the server's word can tell that two parts belong to one file. */
async function resumePoint(request: Download): Promise<{ offset: number; validator?: string }> {
  const offset = (await sizeOf(partialPath(request))) ?? 0;
  if (hasChecksum(request)) return { offset };
  const validator = await readFile(validatorPath(request), 'utf8').catch(() => '');
  return validator ? { offset, validator } : { offset: 0 };
}

/** If-Range takes no weak ETag. */
function validatorOf(response: Response): string {
  const tag = response.headers.get('etag');
  return tag && !tag.startsWith('W/') ? tag : (response.headers.get('last-modified') ?? '');
}

function refusal(response: Response): Failure {
  const { status, statusText } = response;
  return {
    cause: `the server answered ${status} ${statusText}`.trim(),
    retry: isTransient(response),
    pauseMs: askedPauseMs(response),
    isRateLimit: status === 429,
  };
}

function networkFailure(error: TypeError, stallMs: number, connectedBefore: boolean): Failure {
  const { kind, cause } = networkFault(error);
  if (kind === 'silent')
    return { cause: `the server sent nothing for ${stallMs / 1000} s`, retry: true };
  // A machine that is simply offline should hear so at once.
  return { cause, retry: kind === 'unreachable' ? connectedBefore : kind === 'broken' };
}

/** Sends one request and adds what it brings to the partial file. */
async function transfer(
  request: Download,
  stallMs: number,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const { offset, validator } = await resumePoint(request);
  if (offset > 0 && offset >= (request.bytes ?? Infinity)) return undefined;
  const headers = { ...request.headers };
  if (offset > 0) headers.range = `bytes=${offset}-`;
  if (offset > 0 && validator) headers['if-range'] = validator;
  const response = await get(request.url, { headers, stallMs, signal });

  // `fetch` decodes an encoded body, so the server's lengths and ranges count other bytes.
  const encoded = (response.headers.get('content-encoding') ?? 'identity') !== 'identity';
  const range = /^bytes (\d+)-\d+\/(\d+)?/.exec(response.headers.get('content-range') ?? '');
  const resumed = response.status === 206;
  if (response.status === 416 || (resumed && (encoded || Number(range?.[1]) !== offset))) {
    if (offset > 0 && response.headers.get('content-range') === `bytes */${offset}`) return;
    await discardPartial(request);
    return { cause: 'the server did not send the part that was asked for', retry: true };
  }
  if (!response.ok) return refusal(response);
  const isWebPage = /^text\/html\b/i.test(response.headers.get('content-type') ?? '');
  if (isWebPage && request.refuseWebPage && !hasChecksum(request))
    return { cause: 'a web page came in its place, perhaps one for logging in', retry: false };

  const length = resumed ? range?.[2] : encoded ? null : response.headers.get('content-length');
  const total = length ? Number(length) : request.bytes;
  const label = request.label ?? `Downloading ${basename(request.destination)}`;
  let done = resumed ? offset : 0;
  const file = await open(partialPath(request), resumed ? 'a' : 'w');
  try {
    if (!resumed) await writeFile(validatorPath(request), encoded ? '' : validatorOf(response));
    for await (const chunk of response.body ?? []) {
      await file.appendFile(chunk);
      done += chunk.length;
      if (done > (request.bytes ?? Infinity)) {
        await discardPartial(request);
        return { cause: `it has more than the ${request.bytes} bytes expected`, retry: false };
      }
      if (total) request.progress?.(label, done, total);
    }
    await file.datasync();
  } finally {
    await file.close();
  }
  if (total === undefined || done >= total) return undefined;
  return { cause: `the transfer ended after ${done} of ${total} bytes`, retry: true };
}

async function attempt(
  request: Download,
  stallMs: number,
  connectedBefore: boolean,
): Promise<Failure | undefined> {
  const controller = new AbortController();
  try {
    return await transfer(request, stallMs, controller.signal);
  } catch (error) {
    if (error instanceof TypeError) return networkFailure(error, stallMs, connectedBefore);
    throw error;
  } finally {
    // Frees the connection of a response whose body was not read.
    controller.abort();
  }
}

const inSeconds = (ms: number): string => `${Math.ceil(ms / 1000)} s`;

function gaveUp(request: Download, failure: Failure, keptBytes: number): InputError {
  const when = failure.pauseMs ? `in ${inSeconds(failure.pauseMs)}` : 'later';
  const advice = failure.isRateLimit ? ` Try again ${when}.` : '';
  const kept = keptBytes > 0 ? ' What has arrived is kept for the next try.' : '';
  return new InputError(`Could not download ${request.url}: ${failure.cause}.${advice}${kept}`);
}

async function completePartial(request: Download, patience: Patience): Promise<void> {
  const initial = (await sizeOf(partialPath(request))) ?? 0;
  let furthest = initial;
  let fruitless = 0;
  let waitedMs = 0;
  for (let tries = 1; ; tries++) {
    let failure = await attempt(request, patience.stallMs, tries > 1);
    if (!failure) {
      const cause = await mismatch(partialPath(request), request);
      if (!cause) return;
      await discardPartial(request);
      // A file put together from parts may have begun with stale ones; a fresh one is just wrong.
      failure = { cause, retry: initial > 0 || tries > 1 };
    }
    const size = (await sizeOf(partialPath(request))) ?? 0;
    fruitless = size > furthest ? 0 : fruitless + 1;
    if (size > furthest) waitedMs = 0;
    furthest = Math.max(furthest, size);
    const backoffMs = patience.backoffMs * 2 ** Math.max(0, fruitless - 1);
    if (failure.isRateLimit) {
      // Such limits are counted by the minute or longer, so a few quick tries would all fail.
      const pauseMs = failure.pauseMs ?? Math.min(backoffMs, longestPauseMs);
      waitedMs += pauseMs;
      if (waitedMs > patience.rateLimitMs) throw gaveUp(request, failure, size);
      if (pauseMs >= announcedPauseMs)
        console.error(
          `${new URL(request.url).host} limits its rate. Waiting ${inSeconds(pauseMs)}.`,
        );
      await sleep(pauseMs);
      continue;
    }
    if (!failure.retry || fruitless >= patience.attempts) throw gaveUp(request, failure, size);
    await sleep(Math.min(failure.pauseMs ?? backoffMs, longestPauseMs));
  }
}

/**
 * Makes `destination` the whole, checked file. A file that is already there and passes the checks
 * is left alone, and a partial one from an earlier try is continued.
 */
export async function download(request: Download, patience: Partial<Patience> = {}): Promise<void> {
  if (!(await mismatch(request.destination, request))) return;
  await withLock(request.destination, async () => {
    const fault = await mismatch(request.destination, request);
    if (!fault) return;
    if ((await sizeOf(request.destination)) !== undefined)
      console.error(`${request.destination} is downloaded again, because ${fault}.`);
    await completePartial(request, { ...usualPatience, ...patience });
    await rename(partialPath(request), request.destination);
    await rm(validatorPath(request), { force: true });
  });
}
