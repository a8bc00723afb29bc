import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { userCacheFolder } from '@mathlens/core/files';
import {
  askedPauseMs,
  head,
  isTransient,
  type Answer,
  type NetworkFault,
} from '@mathlens/core/http';

/** What was asked for is not in the cache, and the hub cannot be asked. */
export class HubUnreachable extends InputError {}

/** The hub limits requests in windows of five minutes. */
const longestPauseMs = 300_000;

/** As in Python, `~` in one of these variables is the home folder. */
export const pathVariable = (name: string): string | undefined =>
  process.env[name]?.replace(/^~(?=$|[\\/])/, homedir());

export const hubHome = (): string =>
  pathVariable('HF_HOME') || join(userCacheFolder(), 'huggingface');
export const endpoint = (): string =>
  (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

export const fileUrl = (id: string, revision: string, file: string): string =>
  `${endpoint()}/${id}/resolve/${encodeURIComponent(revision)}/${file}`;

async function findToken(): Promise<{ token: string; place: string }> {
  const given = process.env.HF_TOKEN?.trim();
  const place = given ? 'HF_TOKEN' : pathVariable('HF_TOKEN_PATH') || join(hubHome(), 'token');
  const token = given || (await readFile(place, 'utf8').catch(() => '')).trim();
  // A request would refuse such a header with a message that shows the token.
  if (/[^!-~]/.test(token)) throw new InputError(`${place} should hold a token and nothing else.`);
  return { token, place };
}

export async function credentials(): Promise<Record<string, string>> {
  const { token } = await findToken();
  return token ? { authorization: `Bearer ${token}` } : {};
}

function pauseMs(outcome: Answer | NetworkFault, tries: number): number | undefined {
  if (tries >= 4) return undefined;
  // A broken connection deserves another try. A machine that is offline should hear so at once.
  if ('kind' in outcome) return outcome.kind === 'broken' ? 0 : undefined;
  if (!isTransient(outcome)) return undefined;
  const pause = askedPauseMs(outcome) ?? 250 * 2 ** tries;
  if (pause > longestPauseMs) return undefined;
  if (pause > 5000) console.error(`The hub asks for a pause of ${Math.ceil(pause / 1000)} s.`);
  return pause;
}

async function ask(id: string, url: string): Promise<Answer> {
  const unreachable = (cause: string): HubUnreachable =>
    new HubUnreachable(`${id} is not in the Hugging Face cache, and ${cause}.`);
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw unreachable('HF_HUB_OFFLINE is set');
  }
  const answer = await head(url, { headers: await credentials(), stallMs: 20_000, pauseMs });
  if ('kind' in answer) throw unreachable(`${endpoint()} cannot be reached (${answer.cause})`);
  if (!isTransient(answer)) return answer;
  const advice = answer.status === 429 ? ', too many requests. Try later, or set HF_TOKEN' : '';
  throw unreachable(`${endpoint()} answers with status ${answer.status}${advice}`);
}

async function refusal(id: string, revision: string, { status, headers }: Answer): Promise<string> {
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
  return `The hub has no model ${id}${revision === 'main' ? '' : ` at ${revision}`} (status ${status}). Check the id, or set HF_TOKEN if the model is private.`;
}

/** The hub's description of a file. It may name the commit even when that has no such file. */
export async function describe(
  id: string,
  revision: string,
  file: string,
): Promise<{ exists: boolean; headers: Answer['headers'] }> {
  let url = new URL(fileUrl(id, revision, file));
  for (let hops = 0; hops < 10; hops++) {
    const response = await ask(id, url.href);
    const { status, headers } = response;
    const location = headers.get('location');
    const next = location && status >= 300 && status < 400 ? new URL(location, url) : undefined;
    // A renamed model redirects within the hub. A redirect to a file server holds the description.
    if (next?.origin === url.origin && !headers.has('x-linked-etag')) {
      url = next;
      continue;
    }
    if (status < 400) return { exists: true, headers };
    // A mirror may give no code, and every model has a config.json.
    const code = headers.get('x-error-code');
    if (code ? code === 'EntryNotFound' : status === 404 && file !== 'config.json')
      return { exists: false, headers };
    throw new InputError(await refusal(id, revision, response));
  }
  throw new InputError(`${endpoint()} redirects ${id} without end.`);
}
