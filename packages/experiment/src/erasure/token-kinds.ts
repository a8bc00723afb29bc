// The kinds of token by which erasure gives a model's loss.
import type { TokenTree } from '@mathlens/corpus';

export const tokenKinds = ['closing brackets', 'operators', 'variables', 'other'] as const;
export type TokenKind = (typeof tokenKinds)[number];

const sizedOpening = /^\\(left|[bB]igg?l)/;
const sizedClosing = /^\\(right|[bB]igg?r)/;
const closing = /([)\]}>）］｝⟩⌋⌉⟧⌝\u3009\u232a]|\\u?r[a-zA-Z]+)$/;
/** These look the same on both sides. */
const bar = /([|｜‖$]|\\[vV]ert)$/;

export function kindsOf({ tokens, kinds = [] }: Pick<TokenTree, 'tokens' | 'kinds'>): TokenKind[] {
  const openBars: string[] = [];
  let operandDue = true;

  function closes(bracket: string): boolean {
    if (sizedOpening.test(bracket)) return false;
    if (sizedClosing.test(bracket)) return true;
    if (!bar.test(bracket)) return closing.test(bracket);
    const pairs = !operandDue && openBars.at(-1) === bracket;
    if (pairs) openBars.pop();
    else openBars.push(bracket);
    return pairs;
  }

  return tokens.map((token, at) => {
    const kind = kinds[at];
    const isClosing = kind === 'bracket' && closes(token);
    const isOperator = kind === 'operator' || kind === 'relation';
    operandDue = isOperator || (kind === 'bracket' && !isClosing);
    if (isClosing) return 'closing brackets';
    if (isOperator) return 'operators';
    return kind === 'letter' ? 'variables' : 'other';
  });
}
