import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, rename, rm, type FileHandle } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode, InputError } from './errors.ts';

/** The user's folder for caches, as the XDG specification and Hugging Face's tools find it. */
export function userCacheFolder(): string {
  return process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
}

/** Where downloaded data sets and embeddings are kept. */
export function cacheRoot(): string {
  return resolve(process.env.MATHLENS_CACHE || join(userCacheFolder(), 'mathlens'));
}

/** Lets `fill` write a temporary file, which takes the place of `path` only once it is whole. */
export async function fillAtomically(
  path: string,
  fill: (file: FileHandle) => Promise<void>,
): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporary = `${path}.${randomUUID()}.tmp`;
  try {
    const file = await open(temporary, 'w');
    try {
      await fill(file);
      await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    if (!/^(ENOSPC|EDQUOT)$/.test(errorCode(error) ?? '')) throw error;
    const full = new InputError(
      `There is no room on the disk for ${path}. Free some, as with "mathlens cache prune", and run again: finished work is kept.`,
    );
    throw Object.assign(full, { code: errorCode(error) });
  }
}

export function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  return fillAtomically(path, (file) => file.writeFile(content));
}

/** Whether a name is that of an atomic write's temporary file. */
export const isLeftover = (name: string): boolean =>
  /.\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.tmp$/.test(name);

/**
 * Deletes the temporary files that killed writes left beside the file `path`, or anywhere in the
 * folder `path`. A `*` in its last name stands for any text. Nothing may be writing there meanwhile.
 */
export async function removeLeftovers(path: string): Promise<void> {
  const { escapePath, glob } = await import('tinyglobby');
  const [folder, name] = [dirname(resolve(path)), basename(resolve(path))];
  const pattern = name.split('*').map(escapePath).join('*');
  // With the length of a UUID, so that the leftovers of "a.json" are not taken for those of "a".
  const patterns = [`${pattern}.${'?'.repeat(36)}.tmp`, `${pattern}/**/*.tmp`];
  const found = await glob(patterns, {
    cwd: folder,
    dot: true,
    expandDirectories: false,
    followSymbolicLinks: false,
  });
  for (const file of found.filter(isLeftover)) await rm(join(folder, file), { force: true });
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk);
  return hash.digest('hex');
}

/**
 * Runs `work` while no other process holds the lock on `path`, waiting as long as it takes.
 * The lock only saves double work: what `work` writes must be safe to write twice, because the
 * lock of a process that has been silent for 30 s is taken over.
 */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  await mkdir(dirname(path), { recursive: true });
  // Loading it installs signal handlers, which make a busy process deaf to Ctrl-C.
  const { default: lockfile } = await import('proper-lockfile');
  let held = true;
  const options = {
    realpath: false,
    stale: 30_000,
    update: 2_000,
    // Not `.lock`: Python's hub client keeps plain files of that name.
    lockfilePath: `${path}.busy`,
    onCompromised: () => (held = false),
  };
  let release: (() => Promise<void>) | undefined;
  while (!release) {
    try {
      release = await lockfile.lock(path, options);
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error;
      await sleep(200);
    }
  }
  try {
    return await work();
  } finally {
    if (held) await release();
  }
}
