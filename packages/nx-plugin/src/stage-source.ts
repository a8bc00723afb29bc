// The code that a task runs, found by following its imports.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { InputError } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import type { BuildFailure } from 'esbuild';

export interface StageSource {
  /** Of the code alone. Comments, types and what the task never calls are not in it. */
  digest: string;
  /** Where that code stands, as paths from `packagesFolder`. */
  files: string[];
  /** The libraries that it imports, as Nx's `externalDependencies` name them. */
  libraries: string[];
}

export const packagesFolder: string = fileURLToPath(new URL('../..', import.meta.url));

/** The folders of the packages. */
export const packageNames = (): string[] =>
  readdirSync(packagesFolder)
    .filter((name) => existsSync(join(packagesFolder, name, 'package.json')))
    .sort();

/** A module's path from `packagesFolder`. */
export const modulePath = (module: URL): string =>
  relative(packagesFolder, fileURLToPath(module)).replaceAll('\\', '/');

const manifestIn = (...folder: string[]): { version: string; dependencies?: object } =>
  JSON.parse(readFileSync(join(packagesFolder, ...folder, 'package.json'), 'utf8'));

const declaredLibraries = (): string[] =>
  packageNames()
    .flatMap((name) => Object.keys(manifestIn(name).dependencies ?? {}))
    .filter((library) => !library.startsWith('@mathlens/'));

/** Nx takes a bare name for the hoisted copy of a library, so a package's own copy needs its version. */
function libraryOf(specifier: string, importer: string): string {
  const library = /^(@[^/]+\/)?[^/]+/.exec(specifier)![0];
  const ownCopy = [importer.split('/')[0]!, 'node_modules', library];
  const isHoisted = !existsSync(join(packagesFolder, ...ownCopy));
  return isHoisted ? library : `${library}@${manifestIn(...ownCopy).version}`;
}

/** Bundles the `run` functions of these modules, which leaves out all that they do not reach. */
export async function traceSource(modules: readonly string[]): Promise<StageSource> {
  const { build } = await import('esbuild');
  const exports = modules.map((path, at) => `export { run as run${at} } from './${path}';`);
  const { outputFiles, metafile } = await build({
    stdin: { contents: exports.join('\n'), resolveDir: packagesFolder },
    absWorkingDir: packagesFolder,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: declaredLibraries(),
    // A file that is located, to be read or bundled at run time, counts as imported.
    define: { 'import.meta.resolve': 'require' },
    // The packages declare that they have no side effects, so such an import would go unseen.
    logOverride: { 'ignored-bare-import': 'error' },
    logLevel: 'silent',
    minifyWhitespace: true,
    legalComments: 'none',
    tsconfigRaw: {},
    metafile: true,
    write: false,
  }).catch((error: BuildFailure) => {
    throw error.errors ? new InputError(`mathlens's source has a fault. ${error.message}`) : error;
  });
  const files = Object.entries(Object.values(metafile.outputs)[0]!.inputs)
    .filter(([file, { bytesInOutput }]) => file !== '<stdin>' && bytesInOutput > 0)
    .map(([file]) => file);
  const bundled = new Set(Object.values(metafile.outputs)[0]!.imports.map(({ path }) => path));
  const libraries = files.flatMap((file) =>
    metafile.inputs[file]!.imports.filter(
      ({ path, external }) => external && bundled.has(path) && !path.startsWith('node:'),
    ).map(({ path }) => libraryOf(path, file)),
  );
  return {
    digest: sha256(outputFiles[0]!.contents),
    files: files.sort(),
    libraries: [...new Set(libraries)].sort(),
  };
}
