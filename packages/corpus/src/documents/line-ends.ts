// Gives text that was saved anywhere one kind of line end.
/** Makes `\n` of every kind of line end. Joined files have a byte-order mark at each seam. */
export function withLineFeeds(lines: string): string {
  const text = lines.includes('\r') ? lines.replace(/\r\r?\n|\r/g, '\n') : lines;
  return text.includes('\uFEFF') ? text.replace(/^\uFEFF+/gm, '') : text;
}
