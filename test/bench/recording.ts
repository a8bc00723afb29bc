// Keeps what a part of the benchmarks measures and prints, for `--record`.
import { checkout, currentMachine, type Source } from '../records/provenance.ts';
import { absolutePath, type BenchRecord, type BenchTable } from '../records/record.ts';

const tables: BenchTable[] = [];
/** By identity, so that a contestant's name can replace the command line that it ran. */
const measurements = new Map<Record<string, number>, string>();

export function keepTable(table: BenchTable): void {
  tables.push(table);
}

export function keepMeasurement<T extends Record<string, number>>(of: string, figures: T): T {
  measurements.set(figures, of);
  return figures;
}

function withoutPaths(text: string): string {
  const relative = text.replaceAll(checkout.slice(0, -1), '.');
  return relative.replace(absolutePath, 'PATH');
}

/** Runs a part, and returns its record. */
export async function recorded(
  part: () => void | Promise<void>,
  { command, source, rounds }: { command: string; source: Source; rounds: number },
): Promise<BenchRecord> {
  tables.length = 0;
  measurements.clear();
  const start = new Date();
  await part();
  const seconds = (Date.now() - start.getTime()) / 1000;
  const date = start.toISOString();
  const record: BenchRecord = {
    run: { command, ...source, date, seconds, machine: currentMachine() },
    rounds,
    tables,
    measurements: [...measurements].map(([figures, of]) => ({ of, figures })),
  };
  return JSON.parse(JSON.stringify(record), (_, value) =>
    typeof value === 'string' ? withoutPaths(value) : value,
  );
}
