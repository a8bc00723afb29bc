// Matrix products, and the way from formulas to stored vectors, beside PyTorch's.
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { openCheckpoint } from '@mathlens/encoder/model';
import { pieceAligner } from '../../packages/encoder/src/tokenizer/alignment.ts';
import { allOf, decoder, drawTrees, model, splitOf, writeShared, type Trees } from './data.ts';
import { inTurns, ours, peer, printTable, type Bench, type Measurement } from './measure.ts';

/** The formulas that a batch of `transformers` holds. */
const batch = 32;

const rateOf = ({ gigaflop, seconds }: Measurement): number => gigaflop! / seconds;

export function benchProducts({ rounds }: Bench): void {
  const rates = inTurns(rounds, {
    'ONNX Runtime': () => ours('product', {}),
    PyTorch: () => peer('product', {}),
    'ONNX Runtime, int8': () => ours('product', { int8: true }),
    'PyTorch, int8': () => peer('product', { int8: true }),
  });
  printTable(
    'A 2048 × 768 × 768 matrix product, in billions of operations a second. In int8 that includes rounding the left factor',
    ['', 'float32', 'int8'],
    (['ONNX Runtime', 'PyTorch'] as const).map((library) => [
      library,
      ...[rates[library], rates[`${library}, int8`]].map((found) => Math.round(rateOf(found))),
    ]),
  );
}

/** What the contestants of one part are given. The peer reads the pieces that mathlens would. */
interface Contest {
  folder: string;
  source: typeof model;
  trees: Trees;
  pieces: unknown[];
  causal?: boolean;
  blocks: number;
}

async function contestOf(bench: Bench, source: typeof model, formulas: number): Promise<Contest> {
  const folder = join(bench.folder, 'embedding');
  mkdirSync(folder);
  const trees = await drawTrees(folder, splitOf(formulas));
  const checkpoint = await openCheckpoint(source);
  await checkpoint.fetch();
  const align = pieceAligner(await checkpoint.tokenizerFiles(), checkpoint.name);
  const pieces = allOf(trees).map(({ tokens }) => align(tokens));
  const { causal, blocks } = checkpoint.config;
  return { folder, source, trees, pieces, causal, blocks };
}

/** Each has a folder of its own, which every round empties, and where its vectors then stay. */
interface Contestant {
  embed(): Measurement;
  /** Probes each layer of the last round's vectors. */
  score(): Measurement;
}

function contestant(contest: Contest, library: 'ours' | 'peer', int8 = false): Contestant {
  const { source, trees, pieces, causal, blocks } = contest;
  const arithmetic = int8 ? 'int8' : 'float32';
  const folder = join(contest.folder, `${library}-${arithmetic}`);
  const env = { MATHLENS_CACHE: folder };
  return {
    embed() {
      rmSync(folder, { recursive: true, force: true });
      mkdirSync(folder);
      writeShared(folder, 'trees', trees);
      if (library === 'ours')
        return ours('embed', { folder, source: { ...source, arithmetic } }, env);
      writeShared(folder, 'pieces', pieces);
      return peer('encoder', { folder, ...source, batch, causal, int8 });
    },
    score: () => ours('scores', { folder, blocks, ofPeer: library === 'peer' }, env),
  };
}

const sorted = '`transformers`, sorted by length';

/** Each contestant's speed is given against our float32 and against `transformers`. */
function race(
  { source, pieces }: Contest,
  rounds: number,
  contestants: Record<'mathlens' | typeof sorted | (string & {}), Contestant>,
): void {
  const jobs = Object.entries(contestants).map(([name, { embed }]) => [name, embed]);
  const found = inTurns<string>(rounds, Object.fromEntries(jobs));
  printTable(
    `${source.id}, from ${pieces.length} formulas to float16 vectors of every layer on disk, with loading the model`,
    ['', 'Seconds', 'Speed against our float32', 'Against `transformers`', 'Peak MB'],
    Object.entries(found).map(([name, { seconds, megabytes }]) => [
      name,
      seconds.toFixed(1),
      ...['mathlens', sorted].map((other) => `${(found[other]!.seconds / seconds).toFixed(2)}×`),
      megabytes,
    ]),
  );
}

function printScores({ trees, blocks }: Contest, scores: Record<string, Measurement>): void {
  const columns = ['UUAS', 'DSpr'].flatMap((metric) => {
    const byLayer = (found: Measurement): number[] =>
      Array.from({ length: blocks + 1 }, (_, layer) => found[`${metric} ${layer}`]!);
    const exact = byLayer(scores.float32!);
    return Object.entries(scores).map(([name, found]) => {
      const values = byLayer(found);
      const gap = Math.max(...values.map((value, layer) => Math.abs(value - exact[layer]!)));
      const cells = values.map((value) => value.toFixed(3));
      return [`${metric}, ${name}`, ...cells, name === 'float32' ? '' : gap.toFixed(4)];
    });
  });
  const labels = [
    'Layer',
    ...Array.from({ length: blocks + 1 }, (_, at) => `${at}`),
    'Largest gap',
  ];
  const [header, ...rows] = labels.map((label, at) => [
    label,
    ...columns.map((cells) => cells[at]!),
  ]);
  printTable(
    `Scores on ${trees.test.length} test formulas, of one probe trained on ${trees.train.length}`,
    header!,
    rows,
  );
}

export async function benchInt8(bench: Bench, formulas: number): Promise<void> {
  const contest = await contestOf(bench, model, formulas);
  const [float32, int8] = [contestant(contest, 'ours'), contestant(contest, 'ours', true)];
  const theirs = contestant(contest, 'peer', true);
  race(contest, bench.rounds, {
    mathlens: float32,
    'mathlens, int8': int8,
    [sorted]: contestant(contest, 'peer'),
    [`${sorted}, with PyTorch's dynamic int8`]: theirs,
  });
  printScores(
    contest,
    inTurns(1, { float32: float32.score, int8: int8.score, "PyTorch's int8": theirs.score }),
  );
  rmSync(contest.folder, { recursive: true });
}

export async function benchDecoder(bench: Bench, formulas: number): Promise<void> {
  const contest = await contestOf(bench, decoder, formulas);
  race(contest, bench.rounds, {
    mathlens: contestant(contest, 'ours'),
    [sorted]: contestant(contest, 'peer'),
  });
  rmSync(contest.folder, { recursive: true });
}
