import { svg, type Content, type Html } from './html.ts';

export interface Drawing extends Html {
  width: number;
  height: number;
}

export const ink = '#1a1a1a';

/** An SVG element that looks the same inside a page, inside another drawing and as a file. */
export function drawing(
  { width, height, label }: { width: number; height: number; label: string },
  shapes: Content,
): Drawing {
  const { markup } =
    svg`<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="${label}" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Helvetica, Arial, sans-serif" font-size="13" color="${ink}" fill="${ink}"><rect width="${width}" height="${height}" fill="#fff"/>${shapes}</svg>`;
  return { markup, width, height };
}

/** An upper estimate of the width of text at 13 px. No font is at hand to measure it. */
export const textWidth = (text: string): number =>
  Math.ceil([...text].reduce((sum, c) => sum + (c > '\u2e7f' ? 13 : /[A-Z]/.test(c) ? 9 : 7.4), 0));

/** Cut in the middle, because the names of checkpoints tend to differ at their ends. */
export function shortened(text: string, most: number): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const half = (most - 1) >> 1;
  return [...characters.slice(0, half), '…', ...characters.slice(-half)].join('');
}
