import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';

type Versions = Record<string, string>;

export interface Manifest {
  name: string;
  version: string;
  exports: Record<string, string>;
  dependencies?: Versions;
  optionalDependencies?: Versions;
  peerDependencies?: Versions;
}

/** A package of the workspace, with its folder as a path from the root. */
export type Package = Manifest & { folder: string };

export const tokenizerLibrary = '@xenova/transformers';
/** The types of the whole of tfjs fail a strict check, and those of its core are all that we use. */
export const tfjs = { code: '@tensorflow/tfjs', types: '@tensorflow/tfjs-core' };
/** The built package needs no TypeScript loader, and holds its own copy of the tokenizers. */
const buildOnly = ['tsx', tokenizerLibrary];

export function readPackages(root: string): Package[] {
  return readdirSync(join(root, 'packages'))
    .sort()
    .map((name) => `packages/${name}`)
    .map((folder) => ({
      ...JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8')),
      folder,
    }));
}

export const builtName = (path: string): string => path.replace(/(?<!\.d)\.ts$/, '.js');

/** The built file, as a path from `dist`, that each `@mathlens/…` import stands for. */
export function entryFiles(packages: Package[]): Map<string, string> {
  return new Map(
    packages.flatMap(({ name, folder, exports }) =>
      Object.entries(exports).map(([entry, file]): [string, string] => [
        posix.join(name, entry),
        builtName(posix.join(folder, file)),
      ]),
    ),
  );
}

function merged(
  packages: Package[],
  kind: 'dependencies' | 'optionalDependencies' | 'peerDependencies',
): Versions {
  const found = new Map<string, string>();
  for (const { folder, [kind]: versions = {} } of packages) {
    for (const [library, version] of Object.entries(versions)) {
      if (library.startsWith('@mathlens/') || buildOnly.includes(library)) continue;
      const other = found.get(library) ?? version;
      if (other !== version)
        throw new Error(`${folder} needs ${library} ${version}, and another package ${other}.`);
      found.set(library, version);
      if (library === tfjs.code) found.set(tfjs.types, version);
    }
  }
  return Object.fromEntries([...found].sort(([a], [b]) => a.localeCompare(b, 'en')));
}

/** The fields of the root's package.json that follow from the packages. */
export function derivedFields(packages: Package[]): Record<string, unknown> {
  const entries = [...entryFiles(packages)].map(([specifier, file]) => [
    specifier.replace('@mathlens', '.'),
    `./dist/${file}`,
  ]);
  // npm would install an optional dependency, and run the download in its install script.
  const optional = merged(packages, 'optionalDependencies');
  return {
    exports: { ...Object.fromEntries(entries), './package.json': './package.json' },
    dependencies: merged(packages, 'dependencies'),
    peerDependencies: { ...merged(packages, 'peerDependencies'), ...optional },
    peerDependenciesMeta: Object.fromEntries(
      Object.keys(optional).map((library) => [library, { optional: true }]),
    ),
  };
}
