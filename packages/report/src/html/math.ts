import katex, { type KatexOptions } from 'katex';
import { html, type Html } from './html.ts';

export type KatexMacros = NonNullable<KatexOptions['macros']>;

export interface MathOptions {
  macros?: KatexMacros;
  display?: boolean;
}

/** The formula as KaTeX sets it, or why it cannot. */
export function typeset(latex: string, { macros, display }: MathOptions = {}): Html | Error {
  // Environments such as align are refused outside a display.
  const displayMode = display || /\\begin\s*\{(align|gather|equation|split|CD)|\\tag/.test(latex);
  try {
    const markup = katex.renderToString(latex, {
      displayMode,
      // KaTeX adds a formula's own definitions to the macros that it is given.
      macros: { ...macros },
      strict: 'ignore',
      maxSize: 10,
      maxExpand: 5000,
    });
    return { markup };
  } catch (error) {
    if (error instanceof katex.ParseError || error instanceof RangeError) return error;
    throw error;
  }
}

/** The first of these spellings that KaTeX can set. If there is none, the first as it is written. */
export function mathHtml(spellings: string[]): Html {
  for (const latex of spellings) {
    const set = typeset(latex);
    if ('markup' in set) return set;
  }
  return html`<code>${spellings[0]}</code>`;
}
