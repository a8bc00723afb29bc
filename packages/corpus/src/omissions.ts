// Sums up what a reading passed over, so that nothing is left out in silence.
import { basename } from 'node:path';
import { extensionOf } from './documents/folders.ts';
import type { Found, Omission } from './formats/found.ts';

const descriptions: Record<Omission, (count: string) => string> = {
  'no-tex': (count) => `Formulas left out because they come without their TeX: ${count}.`,
  'too-long': (count) => `Lines or formulas left out because they are far too long: ${count}.`,
  prose: (count) => `Lines left out as prose: ${count}. To read every line, give --as lines.`,
  'holds-code': (count) => `Formulas left out because they hold inline code: ${count}.`,
  date: (count) => `Cells left out because the workbook made dates of them: ${count}.`,
};

const mostProblems = 10;

const figure = (count: number): string => count.toLocaleString('en-US');

function some(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${figure(names.length - most)} more` : '';
  return names.slice(0, most).join(', ') + more;
}

export interface Omissions {
  add(found: Found): void;
  /** A file in a folder or an archive that was not opened. */
  addFile(path: string): void;
  notices(): string[];
}

export function omissions(): Omissions {
  const counts = new Map<Omission, number>();
  const kindsOfFile = new Map<string, number>();
  const [fields, sheets] = [new Set<string>(), new Set<string>()];
  const problems = new Set<string>();
  return {
    add(found) {
      for (const problem of found.problems ?? []) problems.add(problem);
      for (const [reason, count] of found.leftOut ?? [])
        counts.set(reason, (counts.get(reason) ?? 0) + count);
      for (const field of found.otherFields ?? []) if (fields.size < 1000) fields.add(field);
      for (const sheet of found.otherSheets ?? []) sheets.add(sheet);
    },
    addFile(path) {
      const about = /^\d*(readme|licen[cs]e|changelog)(\.|$)/i.exec(basename(path))?.[1];
      const extension = extensionOf(path);
      const kind = about?.toUpperCase() ?? (extension ? `.${extension}` : 'without an extension');
      kindsOfFile.set(kind, (kindsOfFile.get(kind) ?? 0) + 1);
    },
    notices() {
      const kinds = [...kindsOfFile].sort((a, b) => b[1] - a[1]);
      const files = kinds.reduce((sum, [, count]) => sum + count, 0);
      const byKind = kinds.map(([kind, count]) => `${figure(count)} ${kind}`);
      return [
        ...[...problems].slice(0, mostProblems),
        problems.size > mostProblems &&
          `Further faults in LaTeX files: ${figure(problems.size - mostProblems)}.`,
        files > 0 &&
          `Files passed over: ${figure(files)} (${some(byKind, 8)}). To read one, name it.`,
        sheets.size > 0 && `Sheets passed over, with no column to read: ${some([...sheets], 8)}.`,
        fields.size > 0 &&
          `Fields passed over: ${some([...fields], 20)}. Choose the fields with --fields.`,
        ...[...counts].map(([reason, count]) => descriptions[reason](figure(count))),
      ].filter((notice) => notice !== false);
    },
  };
}
