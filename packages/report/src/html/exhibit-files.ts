import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { writeAtomically } from '@mathlens/core/files';
import { readStored, writeStored, type StoredFormat } from '@mathlens/core/stored';
import type { Exhibit } from './html.ts';

const contentsFormat: StoredFormat = { format: 'mathlens-contents', version: 1 };

/** The folder may also hold the user's own files, so only what an earlier run listed is deleted. */
async function replaceFiles(folder: string, files: Map<string, string>): Promise<void> {
  const list = join(folder, 'mathlens-contents.json');
  if (existsSync(list)) {
    const earlier = await readStored<{ files: string[] }>(list, contentsFormat);
    for (const name of earlier.files)
      if (!files.has(name)) await rm(join(folder, basename(name)), { force: true });
  }
  await writeStored(list, contentsFormat, { files: [...files.keys()] });
  for (const [name, content] of files) await writeAtomically(join(folder, name), content);
}

export async function writeExhibits(out: string, exhibits: readonly Exhibit[]): Promise<void> {
  for (const folder of ['figures', 'tables']) {
    const files = exhibits
      .filter((exhibit) => exhibit.folder === folder)
      .flatMap(({ name, files }) =>
        Object.entries(files()).map(([extension, text]) => [`${name}.${extension}`, text] as const),
      );
    await replaceFiles(join(out, folder), new Map(files));
  }
}
