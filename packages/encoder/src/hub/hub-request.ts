// Asks the hub about one file, and says what its answer means.
import { InputError } from '@mathlens/core/errors';
import {
  askedPauseMs,
  head,
  isTransient,
  type Answer,
  type NetworkFault,
} from '@mathlens/core/http';
import { endpoint, findToken, offlineVariable } from './hub-settings.ts';

/** The hub gave no description of a file. A copy in the cache may serve all the same. */
export class HubFailure extends InputError {
  /** What went wrong, in words that also fit a model that is in the cache. */
  reason: string;

  constructor(message: string, reason: string = message) {
    super(message);
    this.reason = reason;
  }
}

/** What was asked for is not in the cache, and the hub cannot be asked. */
export class HubUnreachable extends HubFailure {}

/** A file of a model, at a branch, tag or commit. */
interface Question {
  id: string;
  revision: string;
  file: string;
  /** Whether to wait for a busy hub. It is not worth it when the cache can answer. */
  patient: boolean;
}

/** An absent file has a commit only when the hub itself says that this commit lacks it. */
export type Description =
  | { exists: true; commit: string; etag: string; bytes?: number }
  | { exists: false; commit?: string };

/** The hub limits requests in windows of five minutes. */
const longestPauseMs = 300_000;

export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision);

export const fileUrl = (id: string, revision: string, file: string): string =>
  `${endpoint()}/${id}/resolve/${encodeURIComponent(revision)}/${file}`;

export async function credentials(): Promise<Record<string, string>> {
  const { token } = await findToken();
  return token ? { authorization: `Bearer ${token}` } : {};
}

const unreachable = (id: string, reason: string): HubUnreachable =>
  new HubUnreachable(`${id} is not in the Hugging Face cache, and ${reason}.`, `${reason}.`);

function pauseMs(
  outcome: Answer | NetworkFault,
  tries: number,
  patient: boolean,
): number | undefined {
  if (tries >= 4) return undefined;
  // A broken connection deserves another try. A machine that is offline should hear so at once.
  if ('kind' in outcome) return outcome.kind === 'broken' ? 0 : undefined;
  if (!patient || !isTransient(outcome)) return undefined;
  const pause = askedPauseMs(outcome) ?? 250 * 2 ** tries;
  if (pause > longestPauseMs) return undefined;
  if (pause > 5000) console.error(`The hub asks for a pause of ${Math.ceil(pause / 1000)} s.`);
  return pause;
}

async function ask({ id, patient }: Question, url: string): Promise<Answer> {
  const offline = offlineVariable();
  if (offline) throw unreachable(id, `${offline} is set`);
  const answer = await head(url, {
    headers: await credentials(),
    stallMs: 20_000,
    pauseMs: (outcome, tries) => pauseMs(outcome, tries, patient),
  });
  if ('kind' in answer) throw unreachable(id, `${endpoint()} cannot be reached (${answer.cause})`);
  if (!isTransient(answer)) return answer;
  const advice = answer.status === 429 ? ', too many requests. Try later, or set HF_TOKEN' : '';
  throw unreachable(id, `${endpoint()} answers with status ${answer.status}${advice}`);
}

async function refusal({ id, revision }: Question, { status, headers }: Answer): Promise<string> {
  const [code, message] = [headers.get('x-error-code'), headers.get('x-error-message') ?? ''];
  if (code === 'RevisionNotFound') return `${id} has no revision ${revision}.`;
  if (code === 'GatedRepo') return `${id} is gated. Accept its terms on the hub, and set HF_TOKEN.`;
  if (/resource is disabled/i.test(message)) return `${id} has been disabled on the hub.`;
  const { token, place } = await findToken();
  if (token && status === 401 && /invalid credentials|token/i.test(message))
    return `The hub does not accept the token in ${place}. Replace it, or remove it.`;
  if (status === 403) {
    const reason = message ? `: ${message}` : '';
    return `${endpoint()} refuses access to ${id} (status 403${reason}). Check what HF_TOKEN may read, or name a folder with the model.`;
  }
  const at = revision === 'main' || isCommit(revision) ? '' : ` at ${revision}`;
  return `The hub has no model ${id}${at} (status ${status}). Check the id, or set HF_TOKEN if the model is private.`;
}

async function interpret(question: Question, answer: Answer): Promise<Description> {
  const { id, revision, file } = question;
  const { status, headers } = answer;
  const named = headers.get('x-repo-commit') ?? '';
  const fits = isCommit(revision) ? named === revision : isCommit(named);
  const commit = fits ? named : undefined;
  if (status < 400) {
    const etag = (headers.get('x-linked-etag') ?? headers.get('etag'))?.replace(/^W\/|"/g, '');
    if (!commit || !etag) {
      const lacking = commit ? 'an ETag' : named ? 'the commit that was asked for' : 'a commit';
      throw unreachable(
        id,
        `${endpoint()} answers without ${lacking}, as a login page would. Check HF_ENDPOINT and your proxy`,
      );
    }
    const size =
      headers.get('x-linked-size') ??
      (headers.has('location') ? null : headers.get('content-length'));
    return { exists: true, commit, etag, bytes: Number(size) || undefined };
  }
  const code = headers.get('x-error-code');
  if (code === 'EntryNotFound') return { exists: false, commit };
  // A mirror may give no code. For config.json that more likely means an unknown model.
  if (!code && status === 404 && file !== 'config.json') return { exists: false };
  const message = await refusal(question, answer);
  // A deleted branch names no commit, whatever the cache remembers.
  if (code === 'RevisionNotFound' && !isCommit(revision)) throw new InputError(message);
  throw new HubFailure(message);
}

export async function describe(question: Question): Promise<Description> {
  const { id, revision, file } = question;
  let url = new URL(fileUrl(id, revision, file));
  for (let hops = 0; hops < 10; hops++) {
    const answer = await ask(question, url.href);
    const { status, headers } = answer;
    const location = headers.get('location');
    const next = location && status >= 300 && status < 400 ? new URL(location, url) : undefined;
    // A renamed model redirects within the hub. A redirect to a file server holds the description.
    if (next?.origin !== url.origin || headers.has('x-linked-etag'))
      return interpret(question, answer);
    url = next;
  }
  throw unreachable(id, `${endpoint()} redirects without end`);
}
