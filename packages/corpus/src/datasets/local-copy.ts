import { stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256OfFile } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { download } from '@mathlens/core/download';
import { downloadFolder } from './names.ts';
import type { ZipNeeds } from './zip-check.ts';

export interface ManifestFile {
  path: string;
  /** Absent for a file that lies beside its manifest. */
  url?: string;
  /** Both are absent where the publisher gives none. */
  bytes?: number;
  sha256?: string;
  /** What a downloaded zip must then be like. */
  zip?: ZipNeeds;
}

export async function checkCopy(path: string, file: ManifestFile, mend: string): Promise<void> {
  if (file.sha256 === undefined) return;
  const found = await sha256OfFile(path);
  if (found === file.sha256) return;
  throw new InputError(
    `${path} is not the file that the manifest lists: its SHA-256 is ${found} where ${file.sha256} was expected. ${mend}`,
  );
}

const exists = (path: string): Promise<boolean> => stat(path).then(Boolean, () => false);

/** The mirror's copy of `<folder>/<file>` if it has one, and else a download into the cache. */
export async function localCopy(
  folder: string,
  file: ManifestFile & { url: string },
  progress?: Progress,
): Promise<string> {
  const mirror = process.env.MATHLENS_DATA && resolve(process.env.MATHLENS_DATA);
  if (mirror) {
    if (!(await exists(mirror))) {
      throw new InputError(
        `MATHLENS_DATA names ${mirror}, which does not exist. Mend or unset it.`,
      );
    }
    const path = join(mirror, folder, file.path);
    if (await exists(path)) {
      await checkCopy(path, file, `Replace it with ${file.url}, or delete it.`);
      return path;
    }
  }
  const destination = join(downloadFolder(folder), file.path);
  try {
    const label = `Downloading ${folder}/${file.path}`;
    const { zip } = file;
    const faultOf =
      zip &&
      (async (path: string) =>
        (await import('./zip-check.ts')).zipFault(path, zip, `${destination}.sha256`));
    await download({ ...file, destination, faultOf, refuseWebPage: true, progress, label });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const place = mirror
      ? join(mirror, folder, file.path)
      : `${folder}/${file.path} in a folder, and name that folder in MATHLENS_DATA`;
    throw new InputError(
      `${error.message} Finished files are kept, so the same command goes on from here. To work offline, save the file as ${place}.`,
    );
  }
  return destination;
}
