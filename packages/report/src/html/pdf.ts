// A drawing as a PDF of a column's width, with its fonts inside it.
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import PDFDocument from 'pdfkit';
import drawSvg from 'svg-to-pdfkit';
import type { Drawing } from './drawing.ts';

/** In points: the 3.25 inches of a two-column paper. */
const columnWidth = 234;

/** DejaVu has Latin, Greek, Cyrillic and mathematical symbols. Condensed, it is as wide as Helvetica. */
const fontFiles = (): Record<'regular' | 'bold' | 'monospace', string> => ({
  regular: import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf'),
  bold: import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed-Bold.ttf'),
  monospace: import.meta.resolve('dejavu-fonts-ttf/ttf/DejaVuSansMono.ttf'),
});

/** One drawing always gives the same bytes, since the date is fixed. */
export function pdfOf({ markup, width, height }: Drawing): Promise<Uint8Array> {
  const size: [number, number] = [columnWidth, (columnWidth * height) / width];
  const info = { Creator: 'mathlens', CreationDate: new Date(0) };
  const document = new PDFDocument({ size, margin: 0, font: '', info });
  for (const [name, file] of Object.entries(fontFiles()))
    document.registerFont(name, readFileSync(fileURLToPath(file)));
  document.scale(columnWidth / width);
  drawSvg(document, markup, 0, 0, {
    width,
    height,
    assumePt: true,
    fontCallback: (family, bold) => (family === 'monospace' ? family : bold ? 'bold' : 'regular'),
  });
  document.end();
  return buffer(document);
}
