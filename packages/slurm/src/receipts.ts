import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isUsersFault } from '@mathlens/core/errors';
import { sha256OfFile } from '@mathlens/core/files';
import { readStored, writeStored } from '@mathlens/core/stored';

/** The SHA-256 of each file, by its path from the workspace's root. */
export type Digests = Record<string, string>;

/** Says that a task with this Nx hash left these files. */
export interface Receipt {
  hash: string;
  files: Digests;
}

const receiptFormat = { format: 'mathlens-receipt', version: 1 };

/** Where an experiment's job scripts, logs and receipts lie. `base` is its folder. */
export const slurmFolder = (base: string): string => join(base, 'out', 'slurm');

const receiptPath = (base: string, task: string): string =>
  join(slurmFolder(base), 'receipts', `${task}.json`);

export function writeReceipt(base: string, task: string, receipt: Receipt): Promise<void> {
  return writeStored(receiptPath(base, task), receiptFormat, receipt);
}

export const removeReceipt = (base: string, task: string): Promise<void> =>
  rm(receiptPath(base, task), { force: true });

export const hasReceipt = (base: string, task: string): boolean =>
  existsSync(receiptPath(base, task));

export async function digestsOf(root: string, files: readonly string[]): Promise<Digests> {
  const digests: Digests = {};
  for (const file of files) digests[file] = await sha256OfFile(join(root, file));
  return digests;
}

/** A task's receipt, if it is for this hash and the output files are still those that it names. */
export async function validReceipt(
  { root, base }: { root: string; base: string },
  { name, hash, files }: { name: string; hash: string; files: readonly string[] },
): Promise<Receipt | undefined> {
  if (!hasReceipt(base, name)) return undefined;
  try {
    const receipt = await readStored<Receipt>(receiptPath(base, name), receiptFormat);
    const holds =
      receipt.hash === hash && isDeepStrictEqual(receipt.files, await digestsOf(root, files));
    return holds ? receipt : undefined;
  } catch (error) {
    // A damaged receipt or a vanished file only means that the task runs again.
    if (!isUsersFault(error)) throw error;
    return undefined;
  }
}
