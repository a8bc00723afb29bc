import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, errorMessage, InputError } from '@mathlens/compute/errors';
import { userCacheFolder, writeAtomically } from '@mathlens/compute/files';
import type { Progress } from '@mathlens/compute/progress';
import { download } from '@mathlens/corpus/download';

/** What was asked for is not in the cache, and the hub cannot be asked. */
export class HubUnreachable extends InputError {}

const hubHome = (): string => process.env.HF_HOME || join(userCacheFolder(), 'huggingface');
const endpoint = (): string =>
  (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');

/** The layout is that of Python's `huggingface_hub`, so both use the same copy of a model. */
function modelFolder(id: string): string {
  const cache = process.env.HF_HUB_CACHE || join(hubHome(), 'hub');
  return join(cache, `models--${id.replace('/', '--')}`);
}

const fileUrl = (id: string, revision: string, file: string): string =>
  `${endpoint()}/${id}/resolve/${encodeURIComponent(revision)}/${file}`;

export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision);

async function credentials(): Promise<Record<string, string>> {
  const saved = (): Promise<string> => readFile(join(hubHome(), 'token'), 'utf8').catch(() => '');
  const token = (process.env.HF_TOKEN || (await saved())).trim();
  return token ? { authorization: `Bearer ${token}` } : {};
}

async function head(id: string, url: string): Promise<Response> {
  const unreachable = (cause: string): HubUnreachable =>
    new HubUnreachable(`${id} is not in the Hugging Face cache, and ${cause}.`);
  if (/^(1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw unreachable('HF_HUB_OFFLINE is set');
  }
  const headers = { ...(await credentials()), 'accept-encoding': 'identity' };
  for (let tries = 1; ; tries++) {
    const signal = AbortSignal.timeout(20_000);
    const response = await fetch(url, {
      method: 'HEAD',
      redirect: 'manual',
      headers,
      signal,
    }).catch((error: Error) => {
      const cause = errorMessage(error.cause ?? error) || errorCode(error.cause);
      throw unreachable(`${endpoint()} cannot be reached (${cause})`);
    });
    if (response.status !== 429 && response.status < 500) return response;
    if (tries === 4) throw unreachable(`${endpoint()} answers with status ${response.status}`);
    await sleep(250 * 2 ** tries);
  }
}

/** The hub's description of a file, or nothing when the model has no such file. */
async function describe(id: string, revision: string, file: string): Promise<Headers | undefined> {
  let url = new URL(fileUrl(id, revision, file));
  for (let hops = 0; hops < 10; hops++) {
    const { status, headers } = await head(id, url.href);
    const location = headers.get('location');
    const next = location && status >= 300 && status < 400 ? new URL(location, url) : undefined;
    // A renamed model redirects within the hub. A redirect to a file server holds the description.
    if (next?.origin === url.origin && !headers.has('x-linked-etag')) {
      url = next;
      continue;
    }
    if (status < 400) return headers;
    const code = headers.get('x-error-code');
    if (code === 'RevisionNotFound') throw new InputError(`${id} has no revision ${revision}.`);
    if (code === 'GatedRepo') {
      throw new InputError(`${id} is gated. Accept its terms on the hub, and set HF_TOKEN.`);
    }
    if (code === 'EntryNotFound' || (status === 404 && file !== 'config.json')) return undefined;
    throw new InputError(
      `The hub has no model ${id}${revision === 'main' ? '' : ` at ${revision}`} (status ${status}). Check the id, or set HF_TOKEN if the model is private.`,
    );
  }
  throw new InputError(`${endpoint()} redirects ${id} without end.`);
}

/** The commit that a branch or tag names now, or when the hub was last reached. */
export async function resolveRevision(id: string, revision: string): Promise<string> {
  if (isCommit(revision)) return revision;
  const reference = join(modelFolder(id), 'refs', revision);
  const known = (await readFile(reference, 'utf8').catch(() => '')).trim();
  try {
    const commit = (await describe(id, revision, 'config.json'))?.get('x-repo-commit');
    if (!commit || !isCommit(commit)) {
      throw new InputError(`${endpoint()} has no config.json for ${id}, so it is not an encoder.`);
    }
    if (commit !== known) await writeAtomically(reference, commit);
    return commit;
  } catch (error) {
    if (error instanceof HubUnreachable && isCommit(known)) return known;
    throw error;
  }
}

async function link(blob: string, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  if (existsSync(path)) return;
  // What is left is a link to a blob that has been deleted, if anything.
  await rm(path, { force: true });
  try {
    await symlink(relative(dirname(path), blob), path);
  } catch (error) {
    // Windows lets few users make links.
    if (errorCode(error) === 'EPERM') await rename(blob, path);
    else if (errorCode(error) !== 'EEXIST') throw error;
  }
}

interface HubPath {
  id: string;
  commit: string;
  file: string;
}

const snapshotPath = ({ id, commit, file }: HubPath): string =>
  join(modelFolder(id), 'snapshots', commit, file);

export const cachedFile = (place: HubPath): string | undefined =>
  existsSync(snapshotPath(place)) ? snapshotPath(place) : undefined;

/** The local path of a model's file, downloaded if need be, or nothing when it has no such file. */
export async function hubFile(
  { id, commit, file }: HubPath,
  progress?: Progress,
): Promise<string | undefined> {
  const path = snapshotPath({ id, commit, file });
  const absent = join(modelFolder(id), '.no_exist', commit, file);
  if (existsSync(path)) return path;
  if (existsSync(absent)) return undefined;
  const headers = await describe(id, commit, file);
  if (!headers) {
    await writeAtomically(absent, '');
    return undefined;
  }
  const tag = (headers.get('x-linked-etag') ?? headers.get('etag') ?? '').replace(/^W\/|"/g, '');
  const blob = join(modelFolder(id), 'blobs', /^\w+$/.test(tag) ? tag : `${commit}-${file}`);
  const size =
    headers.get('x-linked-size') ??
    (headers.has('location') ? null : headers.get('content-length'));
  await download({
    url: fileUrl(id, commit, file),
    destination: blob,
    // The tag of a large file is its SHA-256.
    sha256: /^[0-9a-f]{64}$/.test(tag) ? tag : undefined,
    bytes: Number(size) || undefined,
    headers: await credentials(),
    label: `Downloading ${id} ${file}`,
    progress,
  });
  await link(blob, path);
  return path;
}
