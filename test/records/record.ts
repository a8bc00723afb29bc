// The stored form of a record, and the check that it quotes no data and no path.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { writeAtomically } from '@mathlens/core/files';
import { readStored, type StoredFormat } from '@mathlens/core/stored';
import type { Results } from '@mathlens/report/results';
import { format } from 'prettier';
import type { Run } from './provenance.ts';

export interface BenchTable {
  title: string;
  header: string[];
  rows: (string | number)[][];
}

export interface BenchRecord {
  run: Run;
  rounds: number;
  tables: BenchTable[];
  /** Each contestant's figures in each round, in the order in which they ran. */
  measurements: { of: string; figures: Record<string, number> }[];
}

export interface ExperimentRecord {
  run: Run;
  results: Results;
}

export type RunRecord = BenchRecord | ExperimentRecord;

const recordFormat: StoredFormat = { format: 'mathlens-record', version: 1 };

/** The layout that `npm run lint` asks for. */
export const prettierOptions = { singleQuote: true, printWidth: 100 };

export const absolutePath = /(?<=^|[\s"'=(,])(?:\/[\w.@-]+\/|[A-Z]:\\)[^\s"',)]*/g;
const latex = /\\[a-zA-Z]|\$/;

/** The places in a value whose text holds LaTeX or an absolute path. */
export function quotations(value: unknown, place: string = ''): string[] {
  if (typeof value === 'string')
    return latex.test(value) || value.match(absolutePath) ? [place] : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    const within = place ? `${place}.${key}` : key;
    return [...quotations(key, within), ...quotations(inner, within)];
  });
}

/** `name` is an experiment's, or `bench/PART`. */
export const recordPath = (root: string, name: string): string =>
  join(root, 'records', `${name}.json`);

/** Eight digits are far more than any figure shows, and halve the file. */
const shortened = (_: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(8)) : value;

export async function writeRecord(root: string, name: string, record: RunRecord): Promise<void> {
  const quoted = quotations(record);
  if (quoted.length > 0)
    throw new InputError(
      `${name} was not recorded, because a record may hold no LaTeX and no path. There is some in ${quoted.slice(0, 5).join(', ')}.`,
    );
  const text = JSON.stringify({ ...recordFormat, ...record }, shortened);
  const laidOut = await format(text, { ...prettierOptions, parser: 'json' });
  await writeAtomically(recordPath(root, name), laidOut);
}

export async function readRecord(root: string, name: string): Promise<RunRecord | undefined> {
  const path = recordPath(root, name);
  return existsSync(path) ? readStored<RunRecord>(path, recordFormat) : undefined;
}
