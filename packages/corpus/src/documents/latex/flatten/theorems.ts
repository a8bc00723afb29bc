// Reads the declarations of theorem-like environments.
import { kindNamedIn, saysProof, suggestedKind, usualKind } from '../kinds.ts';
import { listed, readGroup, readOption, readStar, valueOf, type Cursor } from '../syntax.ts';

export interface Theorem {
  kind: string;
  /** For an environment that stands for one result, as `\newtheorem*{zorn}{Zorn's Lemma}` does. */
  title?: string;
  /** How many arguments in braces follow `\begin{…}`. The first is the title. */
  arguments?: number;
  /** In tcolorbox the second argument is a label, and gets this before it. */
  labelPrefix?: string;
}

export const theoremDeclarers =
  '(?:re|sp)?newtheorem(?:rep)?|declaretheorem|(?:re)?newtcbtheorem|(?:New|Declare)TcbTheorem|newmdtheoremenv|mdtheorem|new(?:shaded|framed|boxed|keys?)theorem|newproof';

/** ElegantBook's statements take a title and a label, as those of tcolorbox do. */
export const elegantTheorems: [string, Theorem][] = Object.entries({
  theorem: 'thm:',
  lemma: 'lem:',
  proposition: 'pro:',
  corollary: 'cor:',
  definition: 'def:',
  axiom: 'axi:',
  postulate: 'pos:',
}).map(([kind, labelPrefix]) => [kind, { kind, arguments: 2, labelPrefix }]);

/** `printed` is the heading that the environment prints. */
function theoremOf(environment: string, printed: string): Theorem {
  const words = printed
    .replace(/\\(?:text[a-z]{2}|emph|bf|it|sc|em|bfseries|protect|indent)\b|[{}]/g, '')
    .replace(/\\([a-z]+)name\b/, (macro, word) => (usualKind(word) ? word : macro))
    .replace(/\\['`^"~]/g, '')
    .trim()
    .replace(/[.:]$/, '');
  if (saysProof(words.split(' ')[0]!)) return { kind: 'proof', title: printed };
  if (/\\\w*ref\b/.test(printed))
    return { kind: kindNamedIn(printed) ?? 'theorem', title: printed };
  if (/^[\p{L}-]+$/u.test(words)) return { kind: usualKind(words) ?? words.toLowerCase() };
  const kind =
    kindNamedIn(words) ??
    usualKind(environment) ??
    kindNamedIn(environment) ??
    suggestedKind(environment) ??
    environment.replace(/\*$/, '');
  return words && !words.includes('\\') ? { kind, title: words } : { kind };
}

/** Reads what follows a command of `theoremDeclarers`, and gives each environment that it declares. */
export function readTheorems(cursor: Cursor, declarer: string): [string, Theorem][] {
  readStar(cursor);
  const before = readOption(cursor);
  const name = readGroup(cursor)?.trim();
  if (!name) return [];
  const after = readOption(cursor);
  if (/^declare|key/.test(declarer)) {
    const printed = valueOf(`${before ?? ''},${after ?? ''}`, 'name', 'title', 'heading');
    return listed(name).map((each) => [each, theoremOf(each, printed ?? each)]);
  }
  const theorem = theoremOf(name, readGroup(cursor) ?? name);
  readOption(cursor);
  // In apxproof, the second name is for a statement that the appendix repeats.
  if (declarer.endsWith('rep')) return [name, `${name}rep`].map((each) => [each, theorem]);
  if (!/tcb|^sp/i.test(declarer)) return [[name, theorem]];
  const [, prefix] = [readGroup(cursor), readGroup(cursor)];
  if (declarer.startsWith('sp')) return [[name, theorem]];
  return [
    [name, { ...theorem, arguments: 2, labelPrefix: prefix ? `${prefix}:` : '' }],
    [`${name}*`, { ...theorem, arguments: 1 }],
  ];
}
