// The benchmarks: npm run bench -- [PART...] [OPTION...]. docs/performance.md describes both.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { checkout, currentSource } from '../records/provenance.ts';
import { writeRecord } from '../records/record.ts';
import { benchCached } from './cached.ts';
import { benchDecoder, benchInt8, benchProducts } from './embedding.ts';
import { benchLarge } from './large.ts';
import { threads, type Bench } from './measure.ts';
import { benchProbes } from './probing.ts';
import { benchRanker } from './ranker.ts';
import { recorded } from './recording.ts';
import { benchReport } from './report.ts';
import { benchStar } from './star.ts';
import { benchStart } from './start.ts';
import { benchSweep } from './sweep.ts';

const { values, positionals, tokens } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    formulas: { type: 'string', default: '7000' },
    layers: { type: 'string', default: '1,6,12' },
    arithmetic: { type: 'string', default: 'int8' },
    against: { type: 'string' },
    record: { type: 'boolean' },
  },
  allowPositionals: true,
  tokens: true,
});
const formulas = Number(values.formulas);
if (!Number.isInteger(formulas) || formulas < 7)
  throw new Error('--formulas takes a whole number from 7 on.');
const parts: Record<string, (bench: Bench) => void | Promise<void>> = {
  products: benchProducts,
  int8: (bench) => benchInt8(bench, formulas),
  decoder: (bench) => benchDecoder(bench, formulas),
  probe: (bench) => benchProbes(bench, formulas, values.layers.split(',').map(Number)),
  star: benchStar,
  sweep: (bench) => benchSweep(bench, { formulas: 10 * formulas, arithmetic: values.arithmetic }),
  large: benchLarge,
  report: benchReport,
  ranker: (bench) => benchRanker(bench, values.against),
  cached: (bench) => benchCached(bench, values.against),
  start: (bench) => benchStart(bench, values.against),
};
const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown)
  throw new Error(`There is no part "${unknown}". Choose from ${Object.keys(parts).join(', ')}.`);
const rounds = Number(values.rounds);
if (!Number.isInteger(rounds) || rounds < 1)
  throw new Error('--rounds takes a whole number above 0.');

const source = values.record ? currentSource() : undefined;
const flags = tokens.flatMap((token) =>
  token.kind === 'option' && token.name !== 'record'
    ? [token.rawName, token.value ?? []].flat()
    : [],
);

async function runPart(name: string, bench: Bench): Promise<void> {
  const part = (): void | Promise<void> => parts[name]!(bench);
  if (!source) return part();
  const command = ['npm run bench --', name, ...flags].join(' ');
  await writeRecord(checkout, `bench/${name}`, await recorded(part, { command, source, rounds }));
  console.error(`Recorded in records/bench/${name}.json. "npm run docs" puts it into the docs.`);
}

const folder = mkdtempSync(join(tmpdir(), 'mathlens-bench-'));
try {
  console.log(
    `${cpus()[0]?.model}, ${threads} threads, Node ${process.version}, medians of ${rounds} rounds`,
  );
  const chosen = positionals.length ? positionals : Object.keys(parts);
  for (const name of chosen) await runPart(name, { folder, rounds });
} finally {
  rmSync(folder, { recursive: true });
}
