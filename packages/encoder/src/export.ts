import { startsOf } from '@mathlens/compute/packing';
import { InputError } from '@mathlens/core/errors';
import { checkOverwrite, type OverwriteOptions } from '@mathlens/core/overwriting';
import { writeTensors, type TensorLayout } from '@mathlens/core/safetensors';
import { tokenCount } from './tokenizer/alignment.ts';
import {
  byFormula,
  layersOf,
  visitParts,
  type EmbedOptions,
  type Part,
  type Precision,
  type Vectors,
} from './encoder.ts';
import { tokensOf, type Formula } from './formula.ts';
import { largestHalf } from './graphs.ts';
import type { Checkpoint } from './model.ts';
import { tokenizeFormulas } from './tokenization.ts';

/** A part's formulas as runs that lie together in the file: the first of each, and its tokens. */
function consecutiveRuns({ indices, lengths }: Part): { first: number; tokens: number }[] {
  const runs: { first: number; tokens: number }[] = [];
  indices.forEach((formula, at) => {
    if (formula - 1 !== indices[at - 1]) runs.push({ first: formula, tokens: 0 });
    runs.at(-1)!.tokens += lengths[at]!;
  });
  return runs;
}

/**
 * Writes one safetensors file with a tensor `layer.K` for each layer asked for, [tokens, width].
 * Its metadata holds the model and, as JSON, the tokens of each formula, which name the rows.
 * A formula that was skipped has no tokens there, and `reading` counts those.
 */
export async function exportEmbeddings(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  {
    path,
    precision = 'float32',
    force,
    ...options
  }: EmbedOptions & OverwriteOptions & { path: string; precision?: Precision },
): Promise<void> {
  checkOverwrite([path], { force });
  const layers = layersOf(checkpoint, options);
  const model = await checkpoint.info();
  const { aligned, counts } = await tokenizeFormulas(checkpoint, formulas, options);
  const rows = formulas.map((formula, at) => (tokenCount(aligned[at]!) ? tokensOf(formula) : []));
  const layout: TensorLayout = {
    dtype: precision === 'float16' ? 'F16' : 'F32',
    shape: [rows.reduce((total, tokens) => total + tokens.length, 0), model.width],
  };
  const { repeated, pooling } = await checkpoint.tokenizerFiles();
  const metadata = {
    format: 'mathlens-embeddings',
    version: '1',
    model: JSON.stringify(model),
    tokens: JSON.stringify(rows),
    reading: JSON.stringify(counts),
    ...(repeated && { input: 'repeated' }),
    ...(pooling === 'last' && { pooling }),
  };
  // Readers of safetensors refuse a header of over 100 MB.
  if (Buffer.byteLength(JSON.stringify(metadata)) > 99e6) {
    throw new InputError(
      `${formulas.length} formulas are too many for one file. Embed them in several.`,
    );
  }
  const tensors = Object.fromEntries(layers.map((layer) => [`layer.${layer}`, layout]));
  const spares: Vectors[] = [];
  const firstRows = startsOf(rows.map(({ length }) => length));
  await writeTensors(path, { tensors, metadata }, (put) =>
    visitParts(checkpoint, aligned, { ...options, precision }, async (part) => {
      const runs = consecutiveRuns(part);
      const lengths = runs.map(({ tokens }) => tokens);
      for await (const computed of part.compute(layers, spares)) {
        for (const [layer, vectors] of computed) {
          if (precision === 'float16' && vectors instanceof Float32Array) {
            throw new InputError(
              `Layer ${layer} of ${model.name} has values beyond ${largestHalf}, too large for float16. Write float32 (--dtype float32), or leave the layer out (--layers).`,
            );
          }
          const writes = byFormula(vectors, lengths, model.width).map((run, at) =>
            put(`layer.${layer}`, firstRows[runs[at]!.first]! * model.width, run),
          );
          await Promise.all(writes);
          spares.push(vectors);
        }
      }
    }),
  );
}
