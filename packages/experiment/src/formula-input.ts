import type { TokenTree } from '@mathlens/corpus';
import type { Formula, ModelSource, Pooling } from '@mathlens/encoder';

/** The model, set to read formulas as the keys `input` and `pooling` say. Defaults add nothing. */
export function withInput(
  source: ModelSource,
  { input, pooling }: { input?: string; pooling?: Pooling },
): ModelSource {
  return {
    ...source,
    ...(input === 'repeated' && { repeated: true }),
    ...(pooling === 'last' && { pooling }),
  };
}

/** What an encoder is given. A tree that came without LaTeX of its own is always read spaced. */
export function formulaOf({ latex, tokens, spans }: TokenTree, input: string | undefined): Formula {
  return input === 'written' && spans ? { text: latex, tokens, spans } : tokens;
}
