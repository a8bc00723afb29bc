import { join } from 'node:path';
import type { Exhibit } from './html.ts';

const notice = `Keep no files of your own in this folder.

mathlens writes it anew with each report. Under Nx, a cache hit puts the whole folder back as it
was cached, which deletes any other file in it and undoes any edit. Work on a copy elsewhere.
`;

/** The contents of `figures/` and `tables/`, by their paths. */
export function exhibitFiles(out: string, exhibits: readonly Exhibit[]): [string, string][] {
  const notices = ['figures', 'tables'].map((folder): [string, string] => [
    join(out, folder, 'README.mathlens.txt'),
    notice,
  ]);
  const files = exhibits.flatMap(({ folder, name, files }) =>
    Object.entries(files()).map(([extension, content]): [string, string] => [
      join(out, folder, `${name}.${extension}`),
      content,
    ]),
  );
  return [...notices, ...files];
}
