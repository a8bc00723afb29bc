// The formulas of web pages: as TeX in the text, or kept beside what a renderer made of it.
import { Parser } from 'htmlparser2';
import { addCell, addFormula, addProse, leaveOut, type Found } from './found.ts';
import { alternativeTex, unwrapped } from './latexml.ts';
import { isProseLine } from './wording.ts';

type Attributes = Record<string, string>;

const codeTags = /^(code|pre|script|style|kbd|samp|textarea|template)$/;
const codeClasses = /\b(ltx_verbatim|ltx_listing|ltx_font_typewriter|sourceCode|CodeMirror)\b/;
const blockTags = /^(p|div|li|d[dt]|h\d|blockquote|t[dh]|title|section|(fig)?caption)$/;

/** An element that is one rendered formula. It may hold the TeX in several places. */
const renderedTags = /^(math|mjx-container|(inline|disp)-formula)$/;
const renderedClasses = /(^|\s)(katex|mwe-math-element)(\s|$)/;

/** MathJax 2 puts these beside the script that holds the TeX. */
const copyClasses = /(^|\s)MathJax(_Preview|_Display|_SVG|_CHTML|_MathML|_PHTML)?(\s|$)/;

/** An element whose text is TeX, with or without delimiters. */
function isSource(tag: string, { type = '', class: classes = '' }: Attributes): boolean {
  if (tag === 'script') return /^math\/tex/i.test(type);
  if (/^(d-math|tex-math)$/.test(tag)) return true;
  return /\b(math-container|math (inline|display)|language-math|katex-error)\b/.test(classes);
}

const imageClasses = /(^|\s)(latex(center)?|tex|math|equation|mwe-math-fallback\S*)(\s|$)/;

/** Wikipedia puts a group with a style around each formula. */
function withoutStyle(tex: string): string {
  const inner = /^\s*\{\\(?:display|text)style\b([^]*)\}\s*$/.exec(tex)?.[1];
  if (inner === undefined) return tex;
  let depth = 0;
  for (const [mark] of inner.matchAll(/\\[^]|[{}]/g)) {
    if (mark === '{') depth++;
    else if (mark === '}' && --depth < 0) return tex;
  }
  return inner;
}

/** Older Jekyll guards a script with CDATA in comments, and journals give a whole document. */
function sourceTex(text: string): string {
  const body = /\\begin\{document\}([^]*)\\end\{document\}/.exec(text)?.[1] ?? text;
  return body.replace(/^\s*%?\s*<!\[CDATA\[|%?\s*\]\]>\s*$/g, '');
}

/** What an element offers as its formula's TeX. An alternative text may be speech instead. */
function texAttribute(tag: string, attributes: Attributes): string | undefined {
  const given = attributes['data-latex'] ?? attributes['data-tex'];
  if (given !== undefined) return given;
  const alternative = tag === 'img' ? attributes.alt : attributes.alttext;
  if (!alternative?.trim()) return undefined;
  if (!/[\\^_=<>]/.test(alternative) && isProseLine(alternative)) return undefined;
  return tag === 'img' ? alternative : alternativeTex(alternative);
}

/** Innermost ones only, since ARQMath nests some. Their LaTeX may hold a bare `<`, so it is not HTML. */
const mathContainer =
  /(<span class="math-container"[^>]*>)((?:(?!<span|<math[\s>]|<mjx-|<script)[^])*?)(?=<\/span>)/g;

const escaped = (tex: string): string =>
  tex.replace(/&(?!#?\w+;)/g, '&amp;').replaceAll('<', '&lt;');

/** The `<` of `$a<b$` begins no tag, though a browser takes it so. Scripts and CDATA hold no tags. */
const bareLessThan =
  /(<script\b[^]*?(?:<\/script>|$)|<!\[CDATA\[[^]*?(?:\]\]>|$))|<(?=[A-Za-z][A-Za-z\d]*(?:[$\\^_{}()+=,|<]| ?[$\\=<+]))/g;

const withFormulasEscaped = (html: string): string =>
  html
    .replace(mathContainer, (_, tag: string, tex: string) => tag + escaped(tex))
    .replace(bareLessThan, (_, untouched?: string) => untouched ?? '&lt;');

function addTex(found: Found, tex: string): void {
  if (/^\s*(\$|\\[([])/.test(tex)) addCell(found, tex);
  else addFormula(found, tex);
}

/** An element that is open. */
interface Frame {
  role?: 'code' | 'copy' | 'rendered' | 'annotation' | 'source';
  /** The text so far of an annotation or a source. */
  text: string;
  /** What a source has held besides text. */
  holds?: 'markup' | 'formula';
}

export function addHtml(found: Found, html: string): void {
  // Stack Exchange marks every formula. LaTeXML and Wikipedia leave no dollar that is not money.
  const marksAll = /class=["']math-container/.test(html);
  const hasOnlyMoney = /class=["'](ltx_Math|mwe-math-element)/.test(html);
  const frames: Frame[] = [];
  const collecting: Frame[] = [];
  const depths = { code: 0, copy: 0, rendered: 0, annotation: 0, source: 0 };
  let offered: { annotation?: string; attribute?: string; isLatexml?: boolean } = {};
  let prose = '';

  function endBlock(): void {
    if (!marksAll) addProse(found, hasOnlyMoney ? prose.replaceAll('$', ' ') : prose);
    prose = '';
  }

  function addMarked(tex: string | undefined, add = addTex): void {
    endBlock();
    for (const frame of collecting) frame.holds = 'formula';
    if (tex === undefined) leaveOut(found, 'no-tex');
    else add(found, withoutStyle(tex));
  }

  function roleOf(tag: string, attributes: Attributes): Frame['role'] {
    const { class: classes = '', encoding = '', type = '' } = attributes;
    if (depths.copy > 0) return undefined;
    if (depths.rendered > 0) {
      offered.attribute ??= texAttribute(tag, attributes);
      const isTex = tag === 'tex-math' || (tag === 'annotation' && /tex$/i.test(encoding));
      return isTex ? 'annotation' : undefined;
    }
    if (renderedTags.test(tag) || renderedClasses.test(classes)) {
      offered = { attribute: texAttribute(tag, attributes), isLatexml: classes === 'ltx_Math' };
      return 'rendered';
    }
    if (copyClasses.test(classes)) return 'copy';
    if (isSource(tag, attributes)) return 'source';
    if (tag === 'img' && imageClasses.test(classes)) addMarked(texAttribute(tag, attributes));
    else if (tag === 'script' && type.startsWith('math/')) addMarked(undefined);
    else if (tag !== 'br') for (const frame of collecting) frame.holds ??= 'markup';
    return codeTags.test(tag) || codeClasses.test(classes) ? 'code' : undefined;
  }

  function close({ role, text, holds }: Frame): void {
    if (role) depths[role]--;
    if (role === 'annotation' || role === 'source') collecting.pop();
    if (role === 'annotation' && text.trim()) {
      offered.annotation ??= offered.isLatexml ? unwrapped(text) : sourceTex(text);
    } else if (role === 'rendered') {
      addMarked(offered.annotation ?? offered.attribute);
    } else if (role === 'source' && holds !== 'formula') {
      // Pandoc's default is to imitate a formula with italics and superscripts.
      const isImitation = holds === 'markup' && !/\$|\\/.test(text);
      addMarked(isImitation ? undefined : sourceTex(text), addCell);
    }
  }

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const tag = name.slice(name.indexOf(':') + 1);
        if (blockTags.test(tag)) endBlock();
        if (tag === 'br' && collecting.length > 0) collecting.at(-1)!.text += ' ';
        if (tag === 'br') prose += ' ';
        const frame: Frame = { role: roleOf(tag, attributes), text: '' };
        frames.push(frame);
        if (frame.role) depths[frame.role]++;
        if (frame.role === 'annotation' || frame.role === 'source') collecting.push(frame);
      },
      onclosetag(tag) {
        close(frames.pop() ?? { text: '' });
        if (blockTags.test(tag)) endBlock();
      },
      ontext(text) {
        if (depths.copy > 0 || (depths.rendered > 0 && depths.annotation === 0)) return;
        if (collecting.length > 0) collecting.at(-1)!.text += text;
        else prose += depths.code > 0 ? ' ' : text;
      },
    },
    { recognizeCDATA: true, recognizeSelfClosing: true },
  );
  parser.end(withFormulasEscaped(html));
  endBlock();
}

/** A fenced block of code, as in a model's answer. One of LaTeX holds formulas. */
const fencedCode = /^[ \t]*```(\S*).*\n([^]*?)^[ \t]*```[ \t]*$/gm;

/** Adds the formulas of a post or a problem, which may be HTML. */
export function addText(found: Found, text: string): void {
  if (/<\/(p|span|div|li|pre|code|math|script)>/.test(text)) return addHtml(found, text);
  if (!text.includes('```')) return addProse(found, text);
  const prose = text.replace(fencedCode, (_, language: string, code: string) => {
    if (language === 'math' && !code.includes('$')) return `\\[${code}\\]`;
    return /^(math|(la)?tex|markdown)$/.test(language) ? code : '';
  });
  addProse(found, prose);
}
