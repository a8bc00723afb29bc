// The TeX that LaTeXML keeps beside its MathML, without what LaTeXML itself has added.

/** A long formula's lines end with `%`, and the line end may have become a space. */
export function unwrapped(tex: string): string {
  return tex.replace(
    /(\\[A-Za-z]+)%\s(?=[A-Za-z])|(\\[^])|%\s/g,
    (_, command?: string, escape?: string) => (command ? `${command} ` : (escape ?? '')),
  );
}

/** In ARQMath's threads, the HTML that was left in a formula has been typeset with it. */
function withoutHtml(tex: string): string {
  return tex
    .replace(/<\/p>\s*<p>|<\/?(span|em|strong)>|<br\s?\/?>|<span\s?class=[^<>]*>/g, ' ')
    .replace(/&(\$?\\displaystyle )?amp;/g, '&$1')
    .replace(/&#(\d{1,5});/g, (_, code) => String.fromCodePoint(Number(code)))
    .replace(
      /&(\$?\\displaystyle )?([lg])t;/g,
      (_, style = '', sign) => style + (sign === 'l' ? '<' : '>'),
    );
}

/** A question mark became a query variable, and a `\par` shows a run past the formula's end. */
function withoutInternals(tex: string): string {
  return tex
    .replace(/\\qvar@construct\{((?:[^{}]|\{[^{}]*\})*)\}/g, '?$1')
    .replace(/((?<!\\)\${1,3} ?\}{0,3})?\\par(?![A-Za-z])[^]*/, '')
    .replace(/\?\$$/, '?')
    .replaceAll('\\lx@paragraphsign', '\\P')
    .replaceAll('\\lx@sectionsign', '\\S')
    .replace(
      /^\\@@eqnarray([^]*)/,
      (_, rows: string) => `\\begin{eqnarray}${rows.replaceAll('$', '')}\\end{eqnarray}`,
    );
}

/** The formula of an `alttext`. There is none where a stray dollar took in a part of the page. */
export function alternativeTex(alttext: string): string | undefined {
  const tex = withoutInternals(withoutHtml(unwrapped(alttext)));
  return /<\/(p|li|h\d|div|a)>|^<p>$|<(span\s?class|img\s?src)=/.test(tex) ? undefined : tex;
}
