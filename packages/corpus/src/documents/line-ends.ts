// Gives text that was saved anywhere one kind of line end.
/** Whole lines with `\n` for every kind of end, and without byte-order marks. */
export function withPlainLines(lines: string): string {
  const text = lines.includes('\r') ? lines.replace(/\r\r?\n|\r/g, '\n') : lines;
  // Joined files have a byte-order mark at each seam.
  return text.includes('\uFEFF') ? text.replace(/^\uFEFF+/gm, '') : text;
}
