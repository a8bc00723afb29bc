import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { markdownTable } from '../records/views.ts';
import { keepMeasurement, keepTable } from './recording.ts';

/** What a contestant prints as its last line. Each runs in a process of its own. */
export interface Measurement {
  seconds: number;
  megabytes: number;
  [figure: string]: number;
}

export interface Bench {
  /** A folder for what the contestants share. */
  folder: string;
  rounds: number;
}

export const threads: number = availableParallelism();
const python = process.env.MATHLENS_PYTHON || '.venv/bin/python';
const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));

function measure(command: string, args: string[], env: object = {}): Measurement {
  const { status, stdout, error } = spawnSync(command, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
    env: { ...process.env, ...env },
  });
  if (status !== 0) throw error ?? new Error(`${args.join(' ')} failed.`);
  const line = stdout.trim().split('\n').at(-1)!;
  const job = args.slice(-2).join(' ');
  console.error(`${job}: ${line}`);
  return keepMeasurement(job, JSON.parse(line) as Measurement);
}

export function script(file: string, args: string[], env?: object): Measurement {
  return measure(process.execPath, ['--import', 'tsx', beside(file), ...args], env);
}

export function ours(job: string, settings: object, env?: object): Measurement {
  return script('ours.ts', [job, JSON.stringify({ threads, ...settings })], env);
}

export function peer(script: string, settings: object): Measurement {
  if (!existsSync(python))
    throw new Error(
      `There is no ${python}. Install test/reference/requirements.txt there, or set MATHLENS_PYTHON.`,
    );
  return measure(python, [beside(`peer_${script}.py`), JSON.stringify({ threads, ...settings })]);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Runs the contestants one after another, `rounds` times over, and takes each figure's median. */
export function inTurns<Name extends string>(
  rounds: number,
  contestants: Record<Name, () => Measurement>,
): Record<Name, Measurement> {
  const entries = Object.entries<() => Measurement>(contestants);
  const runs = Array.from({ length: rounds }, () =>
    entries.map(([name, run]) => keepMeasurement(name, run())),
  );
  const medians = entries.map(([name], at) => {
    const figures = Object.keys(runs[0]![at]!).map((figure) => [
      figure,
      median(runs.map((round) => round[at]![figure]!)),
    ]);
    return [name, Object.fromEntries(figures)];
  });
  return Object.fromEntries(medians);
}

export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  keepTable({ title, header, rows });
  console.log(`\n${title}\n\n${markdownTable({ header, rows })}`);
}

export const times = (slower: number, faster: number): string => `${(slower / faster).toFixed(1)}×`;
export const percent = (share: number): string => `${Math.round(100 * share)}%`;
