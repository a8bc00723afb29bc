// Which columns of a table and fields of a record are read, and how.
import { addCell, addLine, NotFormulas, type Found } from '../found.ts';
import { addText } from '../html.ts';
import { columnName } from './table.ts';

/** Columns and fields that hold one formula each. The first of these that a record has is read. */
export const formulaFields = ['formula', 'latex', 'latex_formula', 'tex', 'equation', 'expression'];

/** Columns and fields that hold prose. All are read, unless the record has a formula field. */
const textFields = [
  ...['text', 'title', 'body', 'content', 'abstract'],
  ...['problem', 'solution', 'question', 'answer', 'statement', 'proof'],
  ...['instruction', 'prompt', 'query', 'input', 'response', 'output', 'completion'],
  ...['explanation', 'rationale', 'reasoning', 'chosen', 'rejected', 'theorem', 'definition'],
];

/** One of these marks a table's header, and tells a record from a map of texts. */
export const knownFields = [...formulaFields, ...textFields];

/** A name with one of these words holds prose too, as `generated_solution` and `hints` do. */
const textWords = [
  ...textFields,
  ...['value', 'message', 'reply', 'generation', 'target', 'choice', 'option', 'step', 'hint'],
  ...['context', 'description', 'summary', 'caption', 'comment', 'lemma', 'exercise'],
];

function textRank(name: string): number {
  if (textFields.includes(name)) return textFields.indexOf(name);
  const words = name.split(/[^a-z]+/);
  if (/^(id|type|count|url|score)$/.test(words.at(-1)!)) return -1;
  // Lower case has joined the words of `modelResponse`.
  const isText = (word: string): boolean =>
    textWords.some((known) => word.replace(/s$/, '').endsWith(known));
  return words.some(isText) ? textFields.length : -1;
}

export type AddValue = (found: Found, value: string) => void;

/** Nothing but its content tells whether a field that the user named is a formula or prose. */
function addNamed(found: Found, value: string): void {
  if (/\$|\\[([]|<\/[a-z]+>/.test(value)) addText(found, value);
  else if (/[\\^_=<>+*/(|-]|\P{ASCII}/u.test(value)) addLine(found, value);
}

export interface Selection {
  read: { index: number; add: AddValue }[];
  /** The places of the other fields. */
  others: number[];
}

export interface Fields {
  /** A table's header must have one of these. */
  wanted: readonly string[];
  /** Whether the user named them. */
  areNamed: boolean;
  /** Which of a record's fields to read, given their names as `columnName` spells them. */
  select(names: readonly string[]): Selection;
  /** Those that the user named and that no record has had so far. */
  unmet(): string[];
  /** The error for a file with none of them. */
  missing(name: string, kind: 'column' | 'field', more?: string): NotFormulas;
}

function knownAmong(names: readonly string[]): Selection['read'] {
  const formula = formulaFields.find((field) => names.includes(field));
  if (formula) return [{ index: names.indexOf(formula), add: addCell }];
  return names
    .map((name, index) => ({ index, rank: textRank(name) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank)
    .map(({ index }) => ({ index, add: addText }));
}

function namedAmong(names: readonly string[], wanted: readonly string[]): Selection['read'] {
  return names.flatMap((name, index) => {
    if (!wanted.includes(name)) return [];
    if (formulaFields.includes(name)) return [{ index, add: addCell }];
    return [{ index, add: textFields.includes(name) ? addText : addNamed }];
  });
}

/** The fields that the user named, or else the known ones. */
export function fieldsNamed(named?: readonly string[]): Fields {
  const wanted = named?.map(columnName);
  const selections = new Map<string, Selection>();
  const met = new Set<string>();
  return {
    unmet: () => named?.filter((name) => !met.has(columnName(name))) ?? [],
    wanted: wanted ?? knownFields,
    areNamed: wanted !== undefined,
    select(names) {
      const key = names.join('\n');
      const known = selections.get(key);
      if (known) return known;
      const read = wanted ? namedAmong(names, wanted) : knownAmong(names);
      const others = [...names.keys()].filter((at) => !read.some(({ index }) => index === at));
      if (wanted) for (const { index } of read) met.add(names[index]!);
      if (selections.size < 1000) selections.set(key, { read, others });
      return { read, others };
    },
    missing(name, kind, more = '') {
      if (named) return new NotFormulas(`${name} has no ${kind} named ${named.join(' or ')}.`);
      return new NotFormulas(
        `${name} has no ${kind} of formulas. Name it "formula" if it holds one formula, or "text" if it holds prose with formulas between dollars, or give its name with --fields.${more}`,
      );
    },
  };
}
