// Finds the commands that refer to labels.
import { isEscaped, labelOf, listed, readGroup, readOption, type Cursor } from './syntax.ts';

export interface Reference {
  label: string;
  /** The other end of a range. */
  through?: string;
  offset: number;
}

/** The names of `\ref` and its kin, as a pattern. */
export const referenceCommands =
  '(?:eq|auto|Auto|name|Name|v|V|f|F|c|C|labelc|namec|nameC|lcnamec|page|cpage|Cpage|vpage|th|pretty|full|sub|z|zc|hyper)?ref|[cCv]refrange';

export const referencePattern = new RegExp(
  String.raw`\\(${referenceCommands})(?![A-Za-z])\*?`,
  'g',
);
const usesPattern = /\\(uses)(?![A-Za-z])/g;
const provesPattern = /\\(proves)(?![A-Za-z])/g;
const premisePattern = new RegExp(String.raw`\\(${referenceCommands}|uses)(?![A-Za-z])\*?`, 'g');

const takesList = /^(?:uses|proves|\w*[cCvV](?:page)?ref)$/;

/** Reads the arguments that name labels. The words of a `\hyperref` are left to be read as text. */
export function readReferences(cursor: Cursor, command: string, offset: number): Reference[] {
  const option = cursor.text[cursor.at] === '{' ? undefined : readOption(cursor);
  const written = labelOf((command === 'hyperref' ? option : readGroup(cursor)) ?? '');
  if (!written) return [];
  if (command.endsWith('range'))
    return [{ label: written, through: readGroup(cursor)?.trim(), offset }];
  if (!written.includes(',') || !takesList.test(command)) return [{ label: written, offset }];
  return listed(written).map((label) => ({ label, offset }));
}

function finder(pattern: RegExp): (text: string, start?: number) => Reference[] {
  return (text, start = 0) => {
    const found: Reference[] = [];
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      if (isEscaped(text, match.index)) continue;
      const cursor = { text, at: pattern.lastIndex };
      for (const one of readReferences(cursor, match[1]!, start + match.index)) found.push(one);
    }
    return found;
  };
}

// Each takes a text, and the offset at which that starts in its document.
export const referencesOf = finder(referencePattern);
/** A Lean blueprint lists premises with `\uses`, and ties a proof to its statement with `\proves`. */
export const usesOf = finder(usesPattern);
export const provesOf = finder(provesPattern);
export const premisesOf = finder(premisePattern);
