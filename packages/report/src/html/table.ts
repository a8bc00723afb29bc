/** A table for people to read. The first `labels` columns name a row, and the rest are figures. */
export interface Table {
  header: string[];
  rows: string[][];
  labels?: number;
}

export function tableText({ header, rows, labels = 1 }: Table): string {
  const widths = header.map((_, column) =>
    Math.max(...[header, ...rows].map((row) => row[column]!.length)),
  );
  const padded = (cell: string, column: number): string =>
    column < labels ? cell.padEnd(widths[column]!) : cell.padStart(widths[column]!);
  return [header, ...rows].map((row) => row.map(padded).join('  ').trimEnd()).join('\n');
}

export function figure(value: number | null | undefined): string {
  return value === null || value === undefined ? 'n/a' : value.toFixed(3);
}

export const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export const count = (value: number): string => value.toLocaleString('en-US');

/** The first of the items with the highest score. Items with none are passed over. */
export function highest<T>(
  items: readonly T[],
  score: (item: T) => number | undefined,
): T | undefined {
  return items.filter((item) => score(item) !== undefined).sort((a, b) => score(b)! - score(a)!)[0];
}
