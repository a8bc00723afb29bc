import { lstatSync } from 'node:fs';
import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorMessage, InputError } from '@mathlens/core/errors';
import { sha256, writeAtomically } from '@mathlens/core/files';
import { runNpm } from '@mathlens/core/npm';
import type { OverwriteOptions } from '@mathlens/core/overwriting';
import { mathlensFolder } from '../installation.ts';
import { workspaceFiles } from './workspace-files.ts';

export interface NewWorkspace {
  written: string[];
  /** The files that were there already, each with what it must hold. */
  kept: { path: string; needs: string }[];
  /** What `npm install` must be given, where a kept package.json does not name mathlens. */
  missing: string[];
}

const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined;

/** The tarball of the running mathlens. A checkout is built on the way. */
async function packSelf(): Promise<Buffer> {
  const folder = await mkdtemp(join(tmpdir(), 'mathlens-pack-'));
  try {
    const args = ['pack', '--ignore-scripts=false', '--loglevel=error', '--pack-destination'];
    const { status, error } = runNpm([...args, folder], {
      cwd: mathlensFolder,
      stdio: ['ignore', 'ignore', 2],
    });
    const [name] = await readdir(folder);
    if (status !== 0 || !name)
      throw new InputError(
        `npm could not pack ${mathlensFolder}${error ? ` (${error.message})` : ''}. Name a tarball or a git URL with --from.`,
      );
    return await readFile(join(folder, name));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A git URL or the address of a tarball, or else a tarball's bytes. */
async function sourceOf(from: string | undefined): Promise<string | Buffer> {
  if (from === undefined) return packSelf();
  if (/^(git\+\w+:|git:|git@|https?:|github:|gitlab:|bitbucket:)/.test(from)) return from;
  const path = from.replace(/^file:(\/\/)?/, '');
  if (!/\.(tgz|tar\.gz)$/.test(path))
    throw new InputError(
      `--from ${from} is neither a tarball of "npm pack" nor a URL such as git+https://…. A version will not do, because "mathlens" on the npm registry is not this project.`,
    );
  if (!isTaken(path)) throw new InputError(`There is no file ${path}. Make it with "npm pack".`);
  return readFile(path);
}

async function dependsOnMathlens(path: string): Promise<boolean> {
  if (!isTaken(path)) return false;
  try {
    const { dependencies, devDependencies } = JSON.parse(await readFile(path, 'utf8'));
    return 'mathlens' in { ...dependencies, ...devDependencies };
  } catch (error) {
    throw new InputError(`${path} cannot be read: ${errorMessage(error)}. Mend or remove it.`);
  }
}

/**
 * Makes `folder` an Nx workspace with the plugin and an experiment, and replaces no file unless
 * it is forced to. It depends on `from`, or else on this mathlens. A tarball is copied in, so that
 * the workspace also installs on other machines.
 */
export async function createWorkspace(
  folder: string,
  { from, force }: { from?: string } & OverwriteOptions = {},
): Promise<NewWorkspace> {
  const result: NewWorkspace = { written: [], kept: [], missing: [] };
  async function add(path: string, content: string | Buffer): Promise<boolean> {
    if (!force && isTaken(join(folder, path))) return false;
    await writeAtomically(join(folder, path), content);
    result.written.push(path);
    return true;
  }
  async function specOf(source: string | Buffer): Promise<string> {
    if (typeof source === 'string') return source;
    const path = `vendor/mathlens-${sha256(source).slice(0, 12)}.tgz`;
    await add(path, source);
    return `file:${path}`;
  }

  if (lstatSync(resolve(folder), { throwIfNoEntry: false })?.isFile())
    throw new InputError(`${folder} is a file. Name a folder, which need not exist.`);
  if (from !== undefined || !(await dependsOnMathlens(join(folder, 'package.json')))) {
    const mathlens = await specOf(await sourceOf(from));
    const own = JSON.parse(await readFile(join(mathlensFolder, 'package.json'), 'utf8'));
    const manifest = {
      private: true,
      type: 'module',
      scripts: { start: 'mathlens start first' },
      dependencies: { mathlens, nx: own.peerDependencies.nx },
    };
    if (!(await add('package.json', `${JSON.stringify(manifest, null, 2)}\n`)))
      result.missing.push(`mathlens@${mathlens}`);
  }
  for (const { path, content, needs } of workspaceFiles) {
    if (!(await add(path, content))) result.kept.push({ path, needs });
  }
  return result;
}
