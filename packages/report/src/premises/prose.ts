// Sets the text of a statement: its formulas, and the markup of LaTeX, wikis and Markdown.
import { mathSpans, type Macros } from '@mathlens/latex';
import { libraryMacros } from '@mathlens/premises/finder';
import { svg, type Content, type Html } from '../html/html.ts';
import { typeset } from '../html/math.ts';
import { afterGroup, argumentAt, optionAt, splitOutside } from './groups.ts';
import { katexMacros, substituted } from './katex-macros.ts';
import { libraryMathHtml } from './library-math.ts';

/** Line breaks in a template would become spaces in the text. */
const inline = svg;

/** A stretch of text, and the same with a placeholder for each character of its formulas. */
interface Source {
  text: string;
  masked: string;
  /** Sets a part of it, or the expansion of a macro in it. */
  set: (part: string) => Content;
  macros: Macros;
}

/** What something is shown as, and where it ends. */
type Shown = [content: Content, end: number];

const element = (tag: string, content: Content): Html =>
  inline`${{ markup: `<${tag}>` }}${content}${{ markup: `</${tag}>` }}`;

const table = (groups: Record<string, string>): Map<string, string> =>
  new Map(
    Object.entries(groups).flatMap(([value, names]) =>
      names.split(' ').map((name) => [name, value]),
    ),
  );

/** The elements for commands with an argument, and for those that last to the end of their group. */
const styles = table({
  em: 'emph textit textsl',
  b: 'textbf',
  code: 'texttt url',
  u: 'underline',
  sup: 'textsuperscript',
  span: 'text textrm textup textnormal textsf textsc mbox hbox',
});
const switches = table({
  em: 'em it itshape sl',
  b: 'bf bfseries',
  code: 'tt',
  span: 'rm sc sf upshape normalfont small',
});
const unseen = /^(?:label|index|lean|uses|proves|discussion|[hv]space|glossary|refstepcounter)$/;
const characters = table({
  '': 'xspace noindent leanok notready mathlibok qedhere protect relax ignorespaces unskip nopagebreak allowbreak allowdisplaybreaks - / @ !',
  ' ': 'par quad qquad smallskip medskip bigskip hfill linebreak , ; :',
  '…': 'ldots dots',
  '§': 'S',
  ß: 'ss',
  ø: 'o',
  Ø: 'O',
  ł: 'l',
  Ł: 'L',
  ı: 'i',
  æ: 'ae',
  œ: 'oe',
  å: 'aa',
  '\\': 'textbackslash',
});
const accents = new Map(
  Object.entries({
    "'": 0x301,
    '`': 0x300,
    '^': 0x302,
    '"': 0x308,
    '~': 0x303,
    '=': 0x304,
    '.': 0x307,
    u: 0x306,
    v: 0x30c,
    H: 0x30b,
    c: 0x327,
    r: 0x30a,
  }),
);

function listHtml(name: string, body: string, { set }: Source): Html {
  const [before, ...items] = splitOutside(body, /\\item(?![a-zA-Z])/);
  const shown = items.map((item) => {
    const label = optionAt(item, 0);
    if (!label) return element('li', set(item));
    return inline`<li class="labelled">${set(label.value)} ${set(item.slice(label.end))}</li>`;
  });
  return inline`${set(before!)}${element(name.includes('enum') ? 'ol' : 'ul', shown)}`;
}

function environmentAt(source: Source, start: number): Shown {
  const { text, masked, macros } = source;
  const { value: name, end: opened } = argumentAt(text, start);
  const inside = optionAt(text, opened)?.end ?? opened;
  let [depth, close, end] = [1, text.length, text.length];
  for (const found of masked.slice(inside).matchAll(/\\(begin|end)\s*\{[^{}]*\}/g)) {
    depth += found[1] === 'begin' ? 1 : -1;
    if (depth > 0) continue;
    [close, end] = [inside + found.index, inside + found.index + found[0].length];
    break;
  }
  const body = text.slice(inside, close);
  if (/enum|item|description/.test(name)) return [listHtml(name, body, source), end];
  // Books give their own names to displays.
  if (/multline|equation|align|mathpar/.test(name))
    return [libraryMathHtml(`\\begin{gathered}${body}\\end{gathered}`, macros, true), end];
  return [source.set(body), end];
}

function macroAt({ text, set, macros }: Source, name: string, start: number): Shown | undefined {
  const macro = macros.get(`\\${name}`);
  if (!macro) return undefined;
  const option = macro.optional === undefined ? undefined : optionAt(text, start);
  const values = macro.optional === undefined ? [] : [option?.value ?? macro.optional];
  let end = option?.end ?? start;
  while (values.length < macro.parameters) {
    const argument = argumentAt(text, end);
    values.push(argument.value);
    end = argument.end;
  }
  return [set(substituted(macro, values)), end];
}

/** `start` is after the command's name. */
function commandAt(source: Source, name: string, start: number): Shown {
  const { text, set, macros } = source;
  const option = optionAt(text, start + Number(text[start] === '*'));
  const { value, end } = argumentAt(text, option?.end ?? start + Number(text[start] === '*'));
  if (name === 'begin') return environmentAt(source, start);
  if (name === '\\' || name === 'newline') return [{ markup: '<br>' }, option?.end ?? start];
  if (unseen.test(name)) return ['', end];
  if (styles.has(name))
    return [element(styles.get(name)!, name === 'url' ? value : set(value)), end];
  if (switches.has(name))
    return [element(switches.get(name)!, set(text.slice(start).trimStart())), text.length];
  if (name === 'ensuremath') return [libraryMathHtml(value, macros), end];
  if (name === 'footnote') return [inline` <span class="aside">(${set(value)})</span>`, end];
  if (/^(?:href|textcolor)$/.test(name) || (name === 'hyperref' && option))
    return ['', name === 'hyperref' ? option!.end : end];
  if (name === 'texorpdfstring') return [set(value), argumentAt(text, end).end];
  if (/^(?:[cCv]|eq|auto|name|page)?ref$|^cite[pt]?$/.test(name))
    return [
      inline`<span class="reference">${value}${option && inline`, ${set(option.value)}`}</span>`,
      end,
    ];
  if (accents.has(name) && /^(?:\\?[ij]|\p{L})$/u.test(value))
    return [(value.at(-1)! + String.fromCodePoint(accents.get(name)!)).normalize('NFC'), end];
  // TeX drops the space after a letter such as \ss, but \xspace is there to keep it.
  const isLetter = /^\p{L}$/u.test(characters.get(name) ?? '');
  if (characters.has(name))
    return [characters.get(name), start + Number(isLetter && text[start] === ' ')];
  if (!/^[a-zA-Z]/.test(name)) return [name || '\\', start];
  const expanded = macroAt(source, name, start);
  if (expanded) return expanded;
  // A formula's command may have strayed into the prose.
  const symbol = typeset(`\\${name}`, { macros: katexMacros(macros) });
  return ['markup' in symbol ? symbol : element('code', `\\${name}`), start];
}

/** Marks around a stretch of text, which is the first group. They are sought outside formulas. */
const enclosures: [RegExp, (inner: Content) => Content][] = [
  [/``([^]*?)(?:''|")/dy, (inner) => ['“', inner, '”']],
  [/'''''(.+?)'''''/dy, (inner) => element('b', element('em', inner))],
  [/'''([^]+?)(?:'''|$)/dy, (inner) => element('b', inner)],
  [/''(.+?)''/dy, (inner) => element('em', inner)],
  [/\*\*(?=\S)([^]+?)\*\*/dy, (inner) => element('b', inner)],
  [/(?<![\w*(])\*(?=[^\s*)])([^*\n]+)(?<=\S)\*(?!\w)/dy, (inner) => element('em', inner)],
  [/\[\[(?:[^[\]|]*\|)?([^[\]]+)\]\]/dy, (inner) => inner],
  [/(?<=^|\n)={2,} *(.+?) *={2,}/dy, (inner) => element('b', inner)],
  [/(?<=^|\n)(?::+[*#]*|[*#]+ )(.*)/dy, (inner) => inline`<span class="indented">${inner}</span>`],
];

const ligatures = new Map<string, Content>(
  Object.entries({
    '---': '—',
    '--': '–',
    '~': '\u00a0',
    '``': '“',
    "''": '”',
    '&nbsp;': '\u00a0',
  }),
);
const ligature = /---?|~|``|''|&nbsp;|<br ?\/?>/y;
const command = /\\([a-zA-Z@]+|[^]?)/uy;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function markupAt(source: Source, at: number): Shown {
  const { text, masked, set } = source;
  const named = matchAt(command, text, at);
  if (named) return commandAt(source, named[1]!, at + named[0].length);
  const closed = text[at] === '{' ? afterGroup(text, at) : -1;
  // Braces around a list are a set that someone wrote without dollars.
  if (closed > 0 && !/^\{[^\\]*,/.test(masked.slice(at, closed)))
    return [set(text.slice(at + 1, closed - 1)), closed];
  for (const [pattern, show] of enclosures) {
    const found = matchAt(pattern, masked, at);
    if (found) return [show(set(text.slice(...found.indices![1]!))), at + found[0].length];
  }
  const joined = matchAt(ligature, text, at)?.[0];
  if (joined) return [ligatures.get(joined) ?? { markup: '<br>' }, at + joined.length];
  return [text[at], at + 1];
}

const plain = /[^\\{`'*#:=[~&<\-\0]+/y;
const placeholder = '\0';
/** How often a text may be split or a macro expanded, so that one defined by itself comes to an end. */
const limits = { depth: 40, parts: 5000 };

/** `definitions` are the library's macros, as LaTeX. What is not markup stays text. */
export function proseHtml(whole: string, definitions: string | undefined): Html {
  const macros = libraryMacros(definitions).all;
  let parts = 0;
  function contentOf(text: string, depth: number): Content {
    if (depth > limits.depth || ++parts > limits.parts) return text;
    const formulas = new Map(mathSpans(text).map((span) => [span.start, span]));
    let masked = '';
    for (const { start, end } of formulas.values())
      masked += text.slice(masked.length, start) + placeholder.repeat(end - start);
    masked += text.slice(masked.length);
    const source = { text, masked, macros, set: (part: string) => contentOf(part, depth + 1) };
    const shownAt = (at: number): Shown => {
      const formula = formulas.get(at);
      if (formula) return [libraryMathHtml(formula.latex, macros, formula.display), formula.end];
      const run = matchAt(plain, masked, at)?.[0];
      return run ? [run, at + run.length] : markupAt(source, at);
    };
    const contents: Content[] = [];
    for (let at = 0; at < text.length;) {
      const [content, end] = shownAt(at);
      contents.push(content);
      at = end;
    }
    return contents;
  }
  return inline`${contentOf(whole, 0)}`;
}
