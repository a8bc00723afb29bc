import type { TokenTree } from '@mathlens/corpus';
import type { Formula } from '@mathlens/encoder';

/** What an encoder is given. A tree that came without LaTeX of its own is always read spaced. */
export function formulaOf({ latex, tokens, spans }: TokenTree, input: string | undefined): Formula {
  return input === 'written' && spans ? { text: latex, tokens, spans } : tokens;
}
