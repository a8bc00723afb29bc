// Reads the declarations of theorem-like environments.
import { kindNamedIn, usualKind } from './kinds.ts';
import { listed, readGroup, readOption, readStar, valueOf, type Cursor } from './syntax.ts';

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
  '(?:re|sp)?newtheorem|declaretheorem|(?:re)?newtcbtheorem|(?:New|Declare)TcbTheorem|newmdtheoremenv|mdtheorem|new(?:shaded|framed|boxed|keys?)theorem|newproof';

/** `printed` is the heading that the environment prints. */
export function theoremOf(environment: string, printed: string): Theorem {
  const words = printed
    .replace(/\\(?:text[a-z]{2}|emph|bf|it|sc|em|bfseries|protect|indent)\b|[{}]/g, '')
    .replace(/\\([a-z]+)name\b/, '$1')
    .replace(/\\['`^"~]/g, '')
    .trim()
    .replace(/[.:]$/, '');
  if (/\\\w*ref\b/.test(printed))
    return { kind: kindNamedIn(printed) ?? 'theorem', title: printed };
  if (/^[\p{L}-]+$/u.test(words)) return { kind: usualKind(words) ?? words.toLowerCase() };
  const kind =
    kindNamedIn(words) ??
    usualKind(environment) ??
    kindNamedIn(environment) ??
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
  if (!/tcb|^sp/i.test(declarer)) return [[name, theorem]];
  const [, prefix] = [readGroup(cursor), readGroup(cursor)];
  if (declarer.startsWith('sp')) return [[name, theorem]];
  return [
    [name, { ...theorem, arguments: 2, labelPrefix: prefix ? `${prefix}:` : '' }],
    [`${name}*`, { ...theorem, arguments: 1 }],
  ];
}
