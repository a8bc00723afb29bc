// How a library groups its statements: in sections and chapters, and by their names.
import type { Statement } from '../library/task.ts';
import { namesOf } from './terms/terms.ts';

/** Runs of consecutive statements, numbered in reading order. */
export interface Runs {
  /** For each statement, the number of its run. */
  of: Int32Array;
  /** For each run, the position of its first statement. Last comes the number of statements. */
  starts: number[];
}

export interface Outline {
  /** Under the same innermost heading. */
  sections: Runs;
  /** Under the same outermost heading. */
  chapters: Runs;
  /** For each statement, a number for the first word of its title or label, or −1 if it has none. */
  families: Int32Array;
}

function runsOf(keys: readonly (string | undefined)[]): Runs {
  const starts: number[] = [];
  const of = Int32Array.from(keys, (key, at) => {
    if (at === 0 || key !== keys[at - 1]) starts.push(at);
    return starts.length - 1;
  });
  return { of, starts: [...starts, keys.length] };
}

function familiesOf(statements: readonly Statement[]): Int32Array {
  const numbers = new Map<string, number>();
  return Int32Array.from(statements, (statement) => {
    const word = /\p{L}+/u.exec(namesOf(statement))?.[0].toLowerCase();
    if (word === undefined) return -1;
    if (!numbers.has(word)) numbers.set(word, numbers.size);
    return numbers.get(word)!;
  });
}

/** A statement with no heading goes by its file. */
export function outlineOf(statements: readonly Statement[]): Outline {
  return {
    sections: runsOf(statements.map(({ section, file }) => section?.join('\n') || file)),
    chapters: runsOf(statements.map(({ section, file }) => section?.[0] || file)),
    families: familiesOf(statements),
  };
}
