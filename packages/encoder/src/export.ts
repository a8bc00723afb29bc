import { InputError } from '@mathlens/core/errors';
import { writeTensors, type TensorLayout } from '@mathlens/core/safetensors';
import { tokenCount } from './tokenizer/alignment.ts';
import { visitParts, type EmbedOptions, type Precision } from './encoder.ts';
import { tokensOf, type Formula } from './formula.ts';
import type { Checkpoint } from './model.ts';
import { tokenizeFormulas } from './tokenization.ts';

/**
 * Writes one safetensors file with the tensors `layer.0` to `layer.N`, each [tokens, width].
 * Its metadata holds the model and, as JSON, the tokens of each formula, which name the rows.
 * A formula that was skipped has no tokens there, and `reading` counts those.
 */
export async function exportEmbeddings(
  checkpoint: Checkpoint,
  formulas: readonly Formula[],
  {
    path,
    precision = 'float32',
    ...options
  }: EmbedOptions & { path: string; precision?: Precision },
): Promise<void> {
  const model = await checkpoint.info();
  const { aligned, counts } = await tokenizeFormulas(checkpoint, formulas, options);
  const rows = formulas.map((formula, at) => (tokenCount(aligned[at]!) ? tokensOf(formula) : []));
  const layout: TensorLayout = {
    dtype: precision === 'float16' ? 'F16' : 'F32',
    shape: [rows.reduce((total, tokens) => total + tokens.length, 0), model.width],
  };
  const names = Array.from({ length: model.blocks + 1 }, (_, layer) => `layer.${layer}`);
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
  const tensors = Object.fromEntries(names.map((name) => [name, layout]));
  let written = 0;
  await writeTensors(path, { tensors, metadata }, (put) =>
    visitParts(checkpoint, aligned, { ...options, precision }, async (part) => {
      const layers = await part.compute();
      for (const [layer, vectors] of layers.entries()) await put(names[layer]!, written, vectors);
      written += layers[0]!.length;
    }),
  );
}
