import type { TokenTree } from '@mathlens/corpus';
import type { Arithmetic, Formula, ModelSource, Pooling } from '@mathlens/encoder';

/**
 * The model, set to run as the keys `input`, `pooling` and `arithmetic` say. Its own arithmetic comes
 * first. Defaults add nothing.
 */
export function withInput(
  { arithmetic: own, ...source }: ModelSource,
  { input, pooling, arithmetic }: { input?: string; pooling?: Pooling; arithmetic?: Arithmetic },
): ModelSource {
  return {
    ...source,
    ...(input === 'repeated' && { repeated: true }),
    ...(pooling === 'last' && { pooling }),
    ...((own ?? arithmetic) === 'int8' && { arithmetic: 'int8' }),
  };
}

/** What an encoder is given. A tree that came without LaTeX of its own is always read spaced. */
export function formulaOf({ latex, tokens, spans }: TokenTree, input: string | undefined): Formula {
  return input === 'written' && spans ? { text: latex, tokens, spans } : tokens;
}
