import { Parser } from 'htmlparser2';
import { addCell, addProse, type Found } from './found.ts';

const codeTags = new Set(['code', 'pre', 'script', 'style']);
const blockTags = /^(p|div|li|h\d|blockquote|td|th)$/;

/** Innermost ones only, since ARQMath nests some. Their LaTeX may hold a bare `<`, so it is not HTML. */
const mathContainer = /<span class="math-container"[^>]*>((?:(?!<span)[^])*?)<\/span>/g;

export function addHtml(found: Found, html: string): void {
  const containers = [...html.matchAll(mathContainer)];
  for (const [, latex] of containers) addCell(found, latex!);
  if (containers.length > 0) return;

  let text = '';
  let codeDepth = 0;
  const endBlock = (): void => {
    addProse(found, text);
    text = '';
  };
  const onTag = (step: number) => (tag: string) => {
    if (codeTags.has(tag)) codeDepth += step;
    else if (blockTags.test(tag)) endBlock();
    else if (tag === 'br' && step > 0) text += ' ';
  };
  new Parser({
    onopentagname: onTag(1),
    onclosetag: onTag(-1),
    ontext: (piece) => (text += codeDepth > 0 ? ' ' : piece),
  }).end(html);
  endBlock();
}

/** Adds the formulas of a post or a problem, which may be HTML. */
export function addText(found: Found, text: string): void {
  if (/<\/(p|span|div|li|pre|code)>/.test(text)) addHtml(found, text);
  else addProse(found, text);
}
