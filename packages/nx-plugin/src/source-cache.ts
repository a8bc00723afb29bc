// Tracing every stage takes a second, and each Nx command needs the result. So it is kept.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isUsersFault } from '@mathlens/core/errors';
import { sha256 } from '@mathlens/core/files';
import { readStored, writeStored } from '@mathlens/core/stored';
import { modulesOf } from '@mathlens/experiment/run';
import type { Work } from '@mathlens/experiment/task';
import { buildDigest } from './installation.ts';
import {
  modulePath,
  packageNames,
  packagesFolder,
  traceSource,
  type StageSource,
} from './stage-source.ts';

export interface SourceCache {
  sourceOf(work: Work): Promise<StageSource>;
  save(): Promise<void>;
}

interface Content {
  checkout: string;
  sources: Record<string, StageSource>;
}

const format = { format: 'mathlens-stage-sources', version: 1 };

/** A hash of all that a trace can depend on. */
function checkoutDigest(): string {
  const paths = packageNames().flatMap((name) => [
    `${name}/package.json`,
    ...readdirSync(join(packagesFolder, name, 'src'), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name).slice(packagesFolder.length)),
  ]);
  const present = [...paths.sort(), '../package-lock.json'].filter((path) =>
    existsSync(join(packagesFolder, path)),
  );
  return sha256(
    present.map((path) => path + sha256(readFileSync(join(packagesFolder, path)))).join(),
  );
}

export async function openSourceCache(workspaceRoot: string): Promise<SourceCache> {
  if (buildDigest) {
    // An installed package counts as a whole, with the libraries that it brings.
    const whole = { digest: buildDigest, files: [], libraries: ['mathlens'] };
    return { sourceOf: async () => whole, save: async () => {} };
  }
  const path = join(workspaceRoot, '.nx/workspace-data/mathlens-sources.json');
  const checkout = checkoutDigest();
  const stored = await readStored<Content>(path, format).catch((error: unknown) => {
    if (!isUsersFault(error)) throw error;
  });
  const sources = stored?.checkout === checkout ? stored.sources : {};
  const tracing = new Map<string, Promise<StageSource>>();
  return {
    async sourceOf(work) {
      const modules = modulesOf(work).map(modulePath);
      const key = modules.join();
      if (sources[key]) return sources[key];
      if (!tracing.has(key)) tracing.set(key, traceSource(modules));
      return (sources[key] = await tracing.get(key)!);
    },
    async save() {
      // After an edit meanwhile, the traces may be of either version.
      if (tracing.size > 0 && checkoutDigest() === checkout)
        await writeStored(path, format, { checkout, sources });
    },
  };
}
