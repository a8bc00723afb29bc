// Runs batches through a model: as one graph if its weights fit a budget, or else a stretch of a few
// blocks at a time, each over all the batches before the next is read.
import { compile, type EngineOptions, type Numbers, type Program } from '@mathlens/compute';
import { InputError } from '@mathlens/core/errors';
import { fromHalf } from '@mathlens/core/safetensors';
import type { EncoderConfig } from './architectures/config.ts';
import { parametersOf } from './architectures/lookup.ts';
import { checkEngine } from './arithmetic.ts';
import type { Batch, BatchLayout } from './batching/batches.ts';
import { stretchDefinition, type GraphVariant, type Stretch } from './graphs.ts';
import type { Checkpoint } from './model.ts';
import { narrowed, type WeightSelection } from './weights/weights.ts';

/** [tokens, width]. A `Uint16Array` holds the bits of `float16` numbers. */
export type Vectors = Float32Array | Uint16Array;

/** Some layers' vectors, by layer. One with values beyond `float16` is `float32` whatever was asked. */
export type LayerVectors = Map<number, Vectors>;

export interface RunOptions extends EngineOptions {
  /**
   * The most gigabytes of `float32` weights that run as one graph. By default `MATHLENS_WEIGHTS_GB`,
   * or else 2. The vectors do not depend on it.
   */
  weightsGB?: number;
}

export interface Job {
  batches: readonly Batch[];
  /** In all the batches together. */
  tokens: number;
  /** In rising order. */
  layers: readonly number[];
  /** Vectors that nobody needs any more. Their memory is taken where it fits. */
  spares?: Vectors[];
  report?(share: number): void;
}

export interface Runner {
  /** Yields the layers as each stretch ends, so that they need not all be in memory at once. */
  run(job: Job): AsyncGenerator<LayerVectors>;
  release(): Promise<void>;
}

/** An engine copies and repacks weights, and the last stretch's may not have been collected yet. */
const stretchShare = 1 / 4;

function budgetBytes({ weightsGB }: RunOptions): number {
  const given = weightsGB ?? (process.env.MATHLENS_WEIGHTS_GB || 2);
  if (Number(given) > 0) return 1e9 * Number(given);
  const name = weightsGB === undefined ? 'MATHLENS_WEIGHTS_GB' : 'weightsGB';
  throw new InputError(`${name} is ${given}. Give a number of gigabytes above 0.`);
}

const weightBytes = (config: EncoderConfig, selection: WeightSelection): number =>
  parametersOf(config, selection).reduce(
    (total, { shape }) => total + shape.reduce((a, b) => a * b, Float32Array.BYTES_PER_ELEMENT),
    0,
  );

/** Cuts the blocks between two layers into runs of at most so many bytes, or else of one block. */
function blockRanges(
  config: EncoderConfig,
  first: number,
  last: number,
  bytes: number,
): { from: number; to: number }[] {
  const ranges = [];
  for (let from = first, to = first + 1; from < last; from = to++) {
    while (to < last && weightBytes(config, { from, to: to + 1 }) <= bytes) to++;
    ranges.push({ from, to });
  }
  return ranges;
}

/** The pieces that the batches use, and the batches with each piece's place in that list as its id. */
function renumbered(batches: readonly Batch[]): { pieces: number[]; batches: Batch[] } {
  const used = new Set(batches.flatMap(({ input }) => [...input.pieces]));
  const pieces = [...used].sort((a, b) => a - b);
  const rows = new Map(pieces.map((piece, row) => [piece, row]));
  return {
    pieces,
    batches: batches.map(({ input, ...batch }) => ({
      ...batch,
      input: { ...input, pieces: input.pieces.map((piece) => rows.get(piece)!) },
    })),
  };
}

function copyTokens(from: Vectors, to: Vectors, { copies }: Batch, width: number): void {
  for (const [place, token, count] of copies)
    to.set(from.subarray(place * width, (place + count) * width), token * width);
}

/** Undoes the scales that made some tokens fit `float16`. */
function unscaled(vectors: Vectors, scales: Float32Array | undefined, width: number): Vectors {
  if (!scales?.some((scale) => scale > 1)) return vectors;
  const values = fromHalf(vectors as Uint16Array);
  for (let at = 0; at < values.length; at++) values[at]! *= scales[Math.floor(at / width)]!;
  return values;
}

/** A stretch that is ready to run, with a graph for each of its layouts. */
interface LoadedStretch {
  run(batch: Batch, states: Float32Array): Promise<Record<string, Numbers>>;
  release(): Promise<void>;
}

/** Apart from `loadStretch`, so that its closures do not keep the weights in memory. */
function loadedStretch(programs: Program[]): LoadedStretch {
  return {
    run: ({ input, long }, states) => programs[long ? 1 : 0]!.run({ ...input, states }),
    async release() {
      for (const program of programs) await program.release();
    },
  };
}

async function loadStretch(
  checkpoint: Checkpoint,
  variant: GraphVariant,
  stretch: Stretch & { continued: boolean },
  options: EngineOptions,
): Promise<LoadedStretch> {
  const { config, arithmetic } = checkpoint;
  const { from, to, pieces } = stretch;
  const selection = { from, to, pieces };
  const weights = narrowed(await checkpoint.weights(selection), config, selection);
  // Rounding to bytes would hide a weight that is no number.
  if (arithmetic === 'int8')
    for (const values of weights.values()) assertNumbers(sumOf(values), checkpoint.name);
  const programs: Program[] = [];
  for (const layout of [variant.layout, variant.longLayout].filter((one) => one !== undefined)) {
    const graph = { ...variant, layout, arithmetic };
    programs.push(await compile(stretchDefinition(config, graph, stretch, weights), options));
  }
  return loadedStretch(programs);
}

function sumOf(values: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at]!;
  return sum;
}

function assertNumbers(sum: number, model: string): void {
  if (!Number.isFinite(sum))
    throw new InputError(`${model} gives vectors that are not numbers. Its weights are damaged.`);
}

/**
 * Runs batches from their pieces, or from their states at the layer `from`, up to the layer `to`.
 * Gives each batch's states there, [places, width].
 */
export async function runBetween(
  checkpoint: Checkpoint,
  { from, to }: { from?: number; to: number },
  given: { layout: BatchLayout; batches: readonly Batch[]; states?: Float32Array[] },
  options: RunOptions & Pick<Job, 'report'>,
): Promise<Float32Array[]> {
  const { config } = checkpoint;
  const variant = { layout: given.layout, precision: 'float32' as const, sharedPieces: false };
  const { pieces, batches } = renumbered(given.batches);
  const ranges: Omit<Stretch, 'layers'>[] = [
    ...(from === undefined ? [{ to: 0, pieces }] : []),
    ...blockRanges(config, from ?? 0, to, stretchShare * budgetBytes(options)),
  ];
  const states = given.states ?? [];
  for (const [done, range] of ranges.entries()) {
    const program = await loadStretch(
      checkpoint,
      variant,
      { ...range, layers: [], continued: true },
      options,
    );
    try {
      for (const [index, batch] of batches.entries()) {
        options.report?.((done + index / batches.length) / ranges.length);
        const outputs = await program.run(batch, states[index]!);
        assertNumbers(outputs.sum![0]!, checkpoint.name);
        states[index] = outputs.states as Float32Array;
      }
    } finally {
      await program.release();
    }
  }
  return states;
}

export function openRunner(
  checkpoint: Checkpoint,
  variant: GraphVariant,
  options: RunOptions,
): Runner {
  const { name, config } = checkpoint;
  const { width } = config;
  checkEngine(checkpoint, options);
  const budget = budgetBytes(options);
  const half = variant.precision === 'float16';
  /** The graph of a model that fits the budget stays loaded from job to job. */
  let kept: { layers: string; program: LoadedStretch } | undefined;

  const load = (stretch: Stretch, continued: boolean): Promise<LoadedStretch> =>
    loadStretch(checkpoint, variant, { ...stretch, continued }, options);

  /** Newly allocated memory is slow to write. A fifth more lets a later, larger job reuse it. */
  function allocate({ tokens, spares }: Job): Vectors {
    const [array, size] = [half ? Uint16Array : Float32Array, tokens * width];
    if (!spares) return new array(size);
    const room = spares.pop()?.buffer as ArrayBuffer | undefined;
    const fits = room && room.byteLength >= size * array.BYTES_PER_ELEMENT;
    return new array(fits ? room : new array(Math.ceil(1.2 * size)).buffer, 0, size);
  }

  /** `states` holds each batch's states before the stretch, and afterwards those after it. */
  async function runStretch(
    program: LoadedStretch,
    { from = -1, to, layers }: Stretch,
    job: Job,
    states: Float32Array[] = [],
  ): Promise<LayerVectors> {
    const targets = layers.map((layer) => ({
      layer,
      vectors: allocate(job),
      scales: half ? new Float32Array(job.tokens) : undefined,
    }));
    for (const [index, batch] of job.batches.entries()) {
      const layersDone = from + 1 + ((to - from) * index) / job.batches.length;
      job.report?.(layersDone / (job.layers.at(-1)! + 1));
      const outputs = await program.run(batch, states[index]!);
      assertNumbers(outputs.sum![0]!, name);
      states[index] = outputs.states as Float32Array;
      for (const { layer, vectors, scales } of targets) {
        copyTokens(outputs[`vectors.${layer}`] as Vectors, vectors, batch, width);
        if (scales) copyTokens(outputs[`scales.${layer}`] as Vectors, scales, batch, 1);
      }
    }
    return new Map(
      targets.map(({ layer, vectors, scales }) => [layer, unscaled(vectors, scales, width)]),
    );
  }

  async function release(): Promise<void> {
    await kept?.program.release();
    kept = undefined;
  }

  async function runWhole(job: Job, stretch: Stretch): Promise<LayerVectors> {
    const layers = stretch.layers.join();
    if (kept?.layers !== layers) {
      await release();
      kept = { layers, program: await load(stretch, false) };
    }
    return runStretch(kept.program, stretch, job);
  }

  async function* run(job: Job): AsyncGenerator<LayerVectors> {
    const last = job.layers.at(-1);
    if (last === undefined) return;
    if (weightBytes(config, { to: last }) <= budget) {
      yield await runWhole(job, { to: last, layers: job.layers });
      return;
    }
    await release();
    // Layer 0 is a stretch of its own, which reads only the rows of the pieces that occur.
    const { pieces, batches } = renumbered(job.batches);
    const ranges: Omit<Stretch, 'layers'>[] = [
      { to: 0, pieces },
      ...blockRanges(config, 0, last, stretchShare * budget),
    ];
    const states: Float32Array[] = [];
    for (const range of ranges) {
      const { from = -1, to } = range;
      const stretch = { ...range, layers: job.layers.filter((at) => from < at && at <= to) };
      const program = await load(stretch, to < last);
      const given = range.pieces ? { ...job, batches } : job;
      yield await runStretch(program, stretch, given, states).finally(program.release);
    }
  }

  return { run, release };
}
