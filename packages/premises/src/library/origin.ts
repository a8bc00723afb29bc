// Where a library was read from, and how.
import { resolve } from 'node:path';
import { macrosFiles } from '@mathlens/corpus/formats';
import type { LibraryOptions } from './library-options.ts';
import type { LibraryOrigin } from './settings.ts';

export function withPathsMapped(
  origin: LibraryOrigin,
  map: (path: string) => string,
): LibraryOrigin {
  const { paths, files, settings } = origin;
  const [macros] = macrosFiles(settings.macros);
  return {
    ...origin,
    paths: paths.map((path) => map(path)),
    files: files.map((path) => map(path)),
    settings: macros ? { ...settings, macros: map(macros) } : settings,
  };
}

export function originOf(
  paths: readonly string[],
  options: LibraryOptions,
  files: string[],
): LibraryOrigin {
  const { as, macros, ordered, environments, kinds, exclude, preset, onFault } = options;
  const settings = { as, macros, ordered, environments, kinds, exclude, preset };
  const origin = { paths: [...paths], settings, lenient: onFault !== undefined, files };
  return withPathsMapped(origin, resolve);
}
