import { join } from 'node:path';
import type { Exhibit } from './html.ts';

const notice = `Keep no files of your own in this folder.

mathlens writes it anew with each report. Under Nx, a cache hit puts the whole folder back as it
was cached, which deletes any other file in it and undoes any edit. Work on a copy elsewhere.
`;

/** The contents of `figures/` and `tables/`, by their paths. */
export async function exhibitFiles(
  out: string,
  exhibits: readonly Exhibit[],
): Promise<[string, string | Uint8Array][]> {
  const { pdfOf } = await import('./pdf.ts');
  const written = ['figures', 'tables'].map((folder): [string, string | Uint8Array] => [
    join(out, folder, 'README.mathlens.txt'),
    notice,
  ]);
  for (const { folder, name, files, forColumn } of exhibits) {
    const contents = { ...files(), ...(forColumn && { pdf: await pdfOf(forColumn()) }) };
    for (const [extension, content] of Object.entries(contents))
      written.push([join(out, folder, `${name}.${extension}`), content]);
  }
  return written;
}
