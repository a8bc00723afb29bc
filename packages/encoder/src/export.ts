import { InputError } from '@mathlens/core/errors';
import { checkOverwrite, type OverwriteOptions } from '@mathlens/core/overwriting';
import { writeTensors, type TensorLayout } from '@mathlens/core/safetensors';
import { tokenCount } from './tokenizer/alignment.ts';
import {
  layersOf,
  visitParts,
  type EmbedOptions,
  type Precision,
  type Vectors,
} from './encoder.ts';
import { tokensOf, type Formula } from './formula.ts';
import { largestHalf } from './graphs.ts';
import type { Checkpoint } from './model.ts';
import { tokenizeFormulas } from './tokenization.ts';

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
  let written = 0;
  await writeTensors(path, { tensors, metadata }, (put) =>
    visitParts(checkpoint, aligned, { ...options, precision }, async (part) => {
      for await (const computed of part.compute(layers, spares)) {
        for (const [layer, vectors] of computed) {
          if (precision === 'float16' && vectors instanceof Float32Array) {
            throw new InputError(
              `Layer ${layer} of ${model.name} has values beyond ${largestHalf}, too large for float16. Write float32 (--dtype float32), or leave the layer out (--layers).`,
            );
          }
          await put(`layer.${layer}`, written, vectors);
          spares.push(vectors);
        }
      }
      written += part.lengths.reduce((total, length) => total + length * model.width, 0);
    }),
  );
}
