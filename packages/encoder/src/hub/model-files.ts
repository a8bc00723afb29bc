import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { sha256, sha256OfFile } from '@mathlens/core/files';
import type { Progress } from '@mathlens/core/progress';
import { HubFailure } from './hub-request.ts';
import { offlineVariable } from './hub-settings.ts';
import { cachedFile, cachedNames, hubFile, resolveRevision } from './hub.ts';

export type Location = { id: string; revision?: string } | { folder: string };

/** The files of a folder, or of one commit on the hub. */
export interface ModelFiles {
  name: string;
  /** Whether a file can be had without a download. */
  atHand(file: string): boolean;
  /** A file's local path, or nothing when there is no such file. */
  find(file: string): Promise<string | undefined>;
  /** The error for something that `find` did not find, which may be the hub's fault. */
  lacks(what: string): InputError;
  /** The hub's commit, or else a SHA-256 of the files that are used. */
  revision(used: () => Promise<string[]>): Promise<string>;
}

export const locationName = (location: Location): string =>
  'id' in location ? location.id : basename(resolve(location.folder));

const isWeights = (file: string): boolean => /\.(safetensors|bin)$/.test(file);
const isVocabulary = (file: string): boolean => /^tokenizer\.json$|^vocab\.|\.model$/.test(file);

const warned = new Set<string>();

async function hubFiles(id: string, revision: string, progress?: Progress): Promise<ModelFiles> {
  if (!/^\w[\w.-]*(\/\w[\w.-]*)?$/.test(id) || /--|\.\./.test(id)) {
    throw new InputError(
      `"${id}" is neither a folder nor a hub id such as google-bert/bert-base-cased.`,
    );
  }
  if (!/^\w[\w./-]*$/.test(revision) || revision.includes('..')) {
    throw new InputError(`"${revision}" is not the name of a branch, tag or commit.`);
  }
  const { commit, obstacle } = await resolveRevision(id, revision);
  function warn(reason: string): void {
    const message = `Warning: using the cache's copy of ${id}, at ${commit.slice(0, 7)}: ${reason}`;
    // Planning and fingerprints show no progress, and must be silent: Nx hashes what they print.
    if (!progress || offlineVariable() || warned.has(message)) return;
    warned.add(message);
    console.error(message);
  }
  if (obstacle) warn(obstacle);
  const names = cachedNames(id, commit);
  const isAdapter = names.includes('adapter_config.json');
  const looksWhole = names.some(isWeights) && (isAdapter || names.some(isVocabulary));
  const absent = new Set<string>();
  let failure: HubFailure | undefined;
  return {
    name: id,
    atHand: (file) => cachedFile({ id, commit, file }) !== undefined,
    // Python's cache does not always record that a model lacks a file, so without the hub the cache
    // is taken to be complete. Nothing is downloaded after that, since a file that was taken to be
    // absent, such as a tokenizer's settings, might belong with the one that is downloaded.
    async find(file) {
      if (absent.has(file)) return undefined;
      if (failure) return cachedFile({ id, commit, file });
      try {
        const patient = !looksWhole || isWeights(file);
        const path = await hubFile({ id, commit, file }, { patient, progress });
        if (!path) absent.add(file);
        return path;
      } catch (error) {
        if (!(error instanceof HubFailure)) throw error;
        failure = error;
        if (names.some(isVocabulary) && !obstacle) warn(error.reason);
        return undefined;
      }
    },
    lacks: (what) => failure ?? new InputError(`${id} has no ${what}`),
    revision: async () => commit,
  };
}

function folderFiles(folder: string): ModelFiles {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(
      `${folder} is not a folder. Name the one that holds the model's config.json.`,
    );
  }
  const name = locationName({ folder });
  const atHand = (file: string): boolean => existsSync(join(folder, file));
  return {
    name,
    atHand,
    find: async (file) => (atHand(file) ? join(folder, file) : undefined),
    lacks: (what) => new InputError(`${name} has no ${what}`),
    async revision(used) {
      const present = (await used()).filter(atHand);
      const hashes = await Promise.all(present.map((file) => sha256OfFile(join(folder, file))));
      return sha256(JSON.stringify([present, hashes]));
    },
  };
}

export async function openFiles(location: Location, progress?: Progress): Promise<ModelFiles> {
  if ('folder' in location) return folderFiles(location.folder);
  return hubFiles(location.id, location.revision ?? 'main', progress);
}
