// The hub's cache. Its layout is that of Python's `huggingface_hub`, so both use one copy of a model.
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { copyFile, mkdir, readFile, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { download } from '@mathlens/core/download';
import { errorCode, InputError } from '@mathlens/core/errors';
import { withLock, writeAtomically } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import {
  credentials,
  describe,
  fileUrl,
  HubFailure,
  HubUnreachable,
  isCommit,
} from './hub-request.ts';
import { endpoint, hubCache } from './hub-settings.ts';

export { HubUnreachable, isCommit };

interface HubPath {
  id: string;
  commit: string;
  file: string;
}

const modelFolder = (id: string): string => join(hubCache(), `models--${id.replace('/', '--')}`);

const snapshotPath = ({ id, commit, file }: HubPath): string =>
  join(modelFolder(id), 'snapshots', commit, file);

export const cachedFile = (place: HubPath): string | undefined =>
  existsSync(snapshotPath(place)) ? snapshotPath(place) : undefined;

/** The names of a commit's files that are in the cache. */
export function cachedNames(id: string, commit: string): string[] {
  const folder = cachedFile({ id, commit, file: '.' });
  return folder ? readdirSync(folder).filter((file) => cachedFile({ id, commit, file })) : [];
}

/** The commit that a branch or tag names. With an `obstacle`, it is the one that the cache has. */
export async function resolveRevision(
  id: string,
  revision: string,
): Promise<{ commit: string; obstacle?: string }> {
  if (isCommit(revision)) return { commit: revision };
  const reference = join(modelFolder(id), 'refs', revision);
  const known = (await readFile(reference, 'utf8').catch(() => '')).trim();
  const isCached = isCommit(known) && cachedNames(id, known).length > 0;
  let commit: string | undefined;
  try {
    ({ commit } = await describe({ id, revision, file: 'config.json', patient: !isCached }));
  } catch (error) {
    if (!(error instanceof HubFailure && isCached)) throw error;
    return { commit: known, obstacle: error.reason };
  }
  if (!commit) throw new InputError(`${endpoint()} has no config.json for ${id}.`);
  try {
    if (commit !== known) await writeAtomically(reference, commit);
  } catch (error) {
    // A cache that cannot be written cannot take a newer commit's files either.
    if (isCached && cachedNames(id, commit).length === 0) {
      const obstacle = `${revision} has moved on, but ${hubCache()} cannot be written (${errorCode(error)}).`;
      return { commit: known, obstacle };
    }
  }
  return { commit };
}

/** Without links, a new blob is moved. An older one is copied, since other commits may link to it. */
async function link(blob: string, path: string, isNew: boolean): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  if (existsSync(path)) return;
  // What is left is a link to a blob that has been deleted, if anything.
  await rm(path, { force: true });
  try {
    await symlink(relative(dirname(path), blob), path);
  } catch {
    // Python may have made the link meanwhile.
    if (existsSync(path)) return;
    const source = isNew ? blob : `${blob}.${randomUUID()}.tmp`;
    if (!isNew) await copyFile(blob, source);
    await rename(source, path);
  }
}

async function addToCache(
  place: HubPath,
  { etag, bytes }: { etag: string; bytes?: number },
  progress?: Progress,
): Promise<void> {
  const { id, commit, file } = place;
  const blob = join(modelFolder(id), 'blobs', /^[\w-]+$/.test(etag) ? etag : `${commit}-${file}`);
  // Held until the blob has its place, or another process could lose it to `link`.
  await withLock(`${blob}.placing`, async () => {
    if (cachedFile(place)) return;
    const isNew = !existsSync(blob);
    await download({
      url: fileUrl(id, commit, file),
      destination: blob,
      // The tag of a large file is its SHA-256, and that of a small one is its name in git.
      sha256: /^[0-9a-f]{64}$/.test(etag) ? etag : undefined,
      gitSha1: isCommit(etag) ? etag : undefined,
      bytes,
      refuseWebPage: true,
      headers: await credentials(),
      label: `Downloading ${id} ${file}`,
      progress,
    });
    await link(blob, snapshotPath(place), isNew);
  });
}

/** The local path of a model's file, downloaded if need be, or nothing when it has no such file. */
export async function hubFile(
  place: HubPath,
  { patient, progress }: { patient: boolean; progress?: Progress },
): Promise<string | undefined> {
  const { id, commit, file } = place;
  const absent = join(modelFolder(id), '.no_exist', commit, file);
  if (cachedFile(place) || existsSync(absent)) return cachedFile(place);
  const found = await describe({ id, revision: commit, file, patient });
  if (!found.exists) {
    // The mark only saves a request, so a read-only cache does without it.
    if (found.commit) await writeAtomically(absent, '').catch(() => {});
    return undefined;
  }
  try {
    await addToCache(place, found, progress);
  } catch (error) {
    if (!/^(EACCES|EPERM|EROFS)$/.test(errorCode(error) ?? '')) throw error;
    throw new InputError(
      `${hubCache()} lacks ${file} of ${id}, and cannot be written (${errorCode(error)}). Point HF_HUB_CACHE at a folder of your own.`,
    );
  }
  return snapshotPath(place);
}
