// The memory that embedding takes with a model of 3 billion parameters, in the shape of Llama 3.2 3B.
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeTensors, type TensorLayout } from '@mathlens/core/safetensors';
import { openCheckpoint } from '@mathlens/encoder';
import { parametersOf } from '../../packages/encoder/src/architectures/lookup.ts';
import { drawTrees } from './data.ts';
import { ours, printTable, type Bench } from './measure.ts';

const settings = {
  model_type: 'llama',
  num_hidden_layers: 28,
  hidden_size: 3072,
  intermediate_size: 8192,
  num_attention_heads: 24,
  num_key_value_heads: 8,
  vocab_size: 128_256,
  max_position_embeddings: 8192,
  rms_norm_eps: 1e-5,
  tie_word_embeddings: true,
};
const tokenizer = { id: 'HuggingFaceTB/SmolLM2-135M-Instruct' };
const limitMegabytes = 6e9 / 2 ** 20;

/** A `bfloat16` number is the upper half of a `float32` one. */
function brainHalves({ buffer, length }: Float32Array): Uint16Array {
  const [halves, upper] = [new Uint16Array(buffer), new Uint16Array(length)];
  for (let at = 0; at < length; at++) upper[at] = halves[2 * at + 1]!;
  return upper;
}

/** Saves a twin's random weights, a layer at a time. Returns the size of the file. */
async function writeCheckpoint(folder: string): Promise<number> {
  writeFileSync(join(folder, 'config.json'), JSON.stringify(settings));
  const { config, weights } = await openCheckpoint({ folder, tokenizer, randomWeights: 0 });
  const tensors: Record<string, TensorLayout> = Object.fromEntries(
    parametersOf(config).map(({ name, shape }) => [name, { dtype: 'BF16', shape }]),
  );
  const path = join(folder, 'model.safetensors');
  await writeTensors(path, { tensors, metadata: {} }, async (put) => {
    for (let to = 0; to <= config.blocks; to++) {
      for (const [name, values] of await weights({ from: to ? to - 1 : undefined, to }))
        await put(name, 0, brainHalves(values));
    }
  });
  return statSync(path).size;
}

/** Needs 7 GB of disk. */
export async function benchLarge(bench: Bench): Promise<void> {
  const folder = join(bench.folder, 'large');
  mkdirSync(folder);
  await drawTrees(folder, { train: 98, dev: 1, test: 1 });
  const bytes = await writeCheckpoint(folder);
  const env = { MATHLENS_CACHE: join(folder, 'store') };
  const { seconds, megabytes } = ours('embed', { folder, source: { folder, tokenizer } }, env);
  rmSync(folder, { recursive: true });
  printTable(
    'Every layer of 100 formulas from a Llama-shaped checkpoint in bfloat16, one run',
    ['Parameters', 'Seconds', 'Peak MB'],
    [[`${(bytes / 2e9).toFixed(2)} billion`, seconds.toFixed(0), megabytes]],
  );
  if (megabytes > limitMegabytes) throw new Error('Embedding took over 6 GB.');
}
