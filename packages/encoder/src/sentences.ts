// Whole texts as vectors, in the way of a sentence encoder: the last layer's mean, at unit length.
import type { EngineOptions, Progress } from '@mathlens/compute';
import { inBatches } from '@mathlens/compute/packing';
import { packBatches } from './batching/batches.ts';
import type { Checkpoint } from './model.ts';
import { openRunner } from './runner.ts';
import { startPieceOf, type Pieces } from './tokenizer/alignment.ts';
import { loadTokenizer } from './tokenizer/tokenizer.ts';

export interface SentenceEncoder {
  /** [texts, width]. A text of more than 128 pieces loses its middle. */
  encode(texts: readonly string[], progress?: Progress): Promise<Float32Array>;
  release(): Promise<void>;
}

const mostPieces = 128;
const textsPerJob = 1000;

/** A statement names its objects first and makes its claim last, so both ends are kept. */
function bothEnds(ids: number[], room: number): number[] {
  const head = Math.floor(room / 2);
  return ids.length > room ? [...ids.slice(0, head), ...ids.slice(head - room)] : ids;
}

function normalise(vector: Float32Array): void {
  const length = Math.hypot(...vector) || 1;
  for (let at = 0; at < vector.length; at++) vector[at]! /= length;
}

/** With `few`, a batch is a single row, which answers one text soonest. */
export async function openSentenceEncoder(
  checkpoint: Checkpoint,
  { few = false, ...engine }: EngineOptions & { few?: boolean } = {},
): Promise<SentenceEncoder> {
  const { name, config } = checkpoint;
  const files = await checkpoint.tokenizerFiles();
  const tokenizer = loadTokenizer(files, name);
  const [before, after] = files.decoder
    ? [[startPieceOf({ ...files, model: name })], []]
    : tokenizer.single;
  const length = Math.min(mostPieces, config.positions - config.firstPosition);
  const layout = [{ rows: few ? 1 : 6, length }];
  const variant = { layout, precision: 'float32' as const, sharedPieces: false };
  const runner = openRunner(checkpoint, variant, engine);

  /** All of a text's pieces belong to one token, whose vector is then their mean. */
  function piecesOf(text: string): Pieces {
    const own = tokenizer.pieces(text).map(({ id }) => id);
    const ids = [...before, ...bothEnds(own, length - before.length - after.length), ...after];
    return { ids, owners: ids.map(() => 0) };
  }

  async function encode(texts: readonly string[], progress?: Progress): Promise<Float32Array> {
    const { width, blocks, firstPosition } = config;
    const vectors = new Float32Array(texts.length * width);
    for (const [index, some] of inBatches(texts, textsPerJob).entries()) {
      const batches = packBatches(some.map(piecesOf), layout, firstPosition, false);
      const first = index * textsPerJob;
      const report = (share: number): void =>
        progress?.(`Embedding with ${name}`, first + share * some.length, texts.length);
      const job = { batches, tokens: some.length, layers: [blocks], report };
      for await (const layers of runner.run(job)) {
        const last = layers.get(blocks);
        if (last) vectors.set(last, first * width);
      }
      report(1);
    }
    for (let at = 0; at < vectors.length; at += width) normalise(vectors.subarray(at, at + width));
    return vectors;
  }

  return { encode, release: runner.release };
}
