import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { errorCode, InputError } from '@mathlens/core/errors';
import { writeAtomically } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { download } from '@mathlens/core/download';
import {
  credentials,
  describe,
  endpoint,
  fileUrl,
  hubHome,
  HubUnreachable,
  pathVariable,
} from './hub-request.ts';

export { HubUnreachable };

/** The layout is that of Python's `huggingface_hub`, so both use the same copy of a model. */
function modelFolder(id: string): string {
  const cache = pathVariable('HF_HUB_CACHE') || join(hubHome(), 'hub');
  return join(cache, `models--${id.replace('/', '--')}`);
}

export const isCommit = (revision: string): boolean => /^[0-9a-f]{40}$/.test(revision);

/** The commit that a branch or tag names now, or when the hub was last reached. */
export async function resolveRevision(id: string, revision: string): Promise<string> {
  if (isCommit(revision)) return revision;
  const reference = join(modelFolder(id), 'refs', revision);
  const known = (await readFile(reference, 'utf8').catch(() => '')).trim();
  try {
    const commit = (await describe(id, revision, 'config.json')).headers.get('x-repo-commit');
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
  const { exists, headers } = await describe(id, commit, file);
  if (!exists) {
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
    // The tag of a large file is its SHA-256, and that of a small one is its name in git.
    sha256: /^[0-9a-f]{64}$/.test(tag) ? tag : undefined,
    gitSha1: isCommit(tag) ? tag : undefined,
    bytes: Number(size) || undefined,
    headers: await credentials(),
    label: `Downloading ${id} ${file}`,
    progress,
  });
  await link(blob, path);
  return path;
}
