import katex from 'katex';
import { html, type Html } from './html.ts';

/** The first of these spellings that KaTeX can set. If there is none, the first as it is written. */
export function mathHtml(spellings: string[], macros: Record<string, string> = {}): Html {
  for (const latex of spellings) {
    // Environments such as align are refused outside a display.
    const displayMode = /\\begin\s*\{(align|gather|equation|split|CD)|\\tag/.test(latex);
    try {
      // KaTeX adds a formula's own definitions to the macros that it is given.
      const options = {
        displayMode,
        macros: { ...macros },
        strict: 'ignore',
        maxSize: 10,
      } as const;
      return { markup: katex.renderToString(latex, options) };
    } catch (error) {
      if (!(error instanceof katex.ParseError || error instanceof RangeError)) throw error;
    }
  }
  return html`<code>${spellings[0]}</code>`;
}
