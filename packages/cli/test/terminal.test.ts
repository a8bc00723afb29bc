import { stripVTControlCharacters } from 'node:util';
import { summaryOf } from '@mathlens/report/text';
import { expect, test, vi } from 'vitest';
import { madeUpResults } from '../../../test/bench/report-results.ts';
import { withDisplay } from '../src/terminal/display.ts';
import { screenOn } from '../src/terminal/screens.ts';
import { summaryText } from '../src/terminal/summary-layout.ts';

function fakeStream(more) {
  const written = [];
  return { written, stream: { write: (text) => written.push(text), ...more } };
}
const text = '12/56 tasks, about 3 min left: probe-google-bert-bert-base-cased-layer-12';

test.for([20, 45, 80])('a bar keeps to %i columns, and leaves no trace', async (columns) => {
  const { written, stream } = fakeStream({ isTTY: true, columns });
  const screen = await screenOn(stream, {});
  screen.show({ share: 0.5, text }, 0);
  screen.clear();
  const line = written.find((part) => part.includes('12/56'));
  expect(line).toHaveLength(columns);
  if (columns > 40) expect(line).toMatch(/^█+░+ 12\/56 tasks, about 3 min left/);
  const all = written.join('');
  expect(all).not.toContain('\n');
  expect(all.split('\x1b[?7l').length).toBe(all.split('\x1b[?7h').length);
  expect(all.endsWith('\x1b[2K')).toBe(true);
});

test.for([
  ['a pipe', {}, {}],
  ['CI', { isTTY: true }, { CI: 'true' }],
  ['a dumb terminal', { isTTY: true }, { TERM: 'dumb' }],
])('%s gets a few plain lines', async ([, kind, env]) => {
  async function linesIn(seconds) {
    const { written, stream } = fakeStream(kind);
    const screen = await screenOn(stream, env);
    for (let now = 0; now < seconds; now++) screen.show({ share: now / seconds, text }, now);
    expect(stripVTControlCharacters(written.join(''))).toBe(written.join(''));
    return written.length;
  }
  expect([await linesIn(8), await linesIn(300), await linesIn(3600)]).toEqual([0, 5, 12]);
});

test('each message is written once, with its indented lines, and the console is given back', async () => {
  const error = vi.spyOn(console, 'error').mockImplementation(() => {});
  const work = withDisplay(async ({ onMessage }) => {
    for (const name of ['A', 'A', 'B']) console.error(`Error ${name}\n  at f`);
    for (const pid of [1, 2]) onMessage(`(node:${pid}) Warning: 100%s`);
    throw new Error('stop');
  });
  await expect(work).rejects.toThrow('stop');
  expect(console.error).toBe(error);
  expect(error.mock.calls.map(([, line]) => line)).toEqual([
    ...['Error A', '  at f', 'Error B', '  at f'],
    '(node:1) Warning: 100%s',
  ]);
  error.mockRestore();
});

test('one table has every model, and a low screen gets the claims without their details', () => {
  const results = madeUpResults({ names: ['low', 'middle', 'high'], layers: 4, seeds: 2 });
  const summary = summaryOf(results);
  const rows = summary.table.split('\n').map((row) => row.split(/ {2,}/));
  expect(rows.map(([name]) => name)).toEqual(['Model', 'low', 'middle', 'high', 'chain baseline']);
  const { uuas, dspr } = results.probing.models[1].best;
  expect(rows[2].slice(1, 5).join()).toBe(
    [uuas.mean.toFixed(3), uuas.layer, dspr.mean.toFixed(3), dspr.layer].join(),
  );

  const [claim, details] = summary.findings[0];
  expect(summaryText(summary, 'Report', {})).toContain(`- ${claim} ${details}\n`);
  const low = summaryText(summary, 'Report', { columns: 70, rows: 24 });
  expect(low).toContain(`- ${claim}\n`);
  expect(low.split('\n').length).toBeLessThanOrEqual(22);
  expect(low.split('\n').filter((line) => line.length > 70)).toEqual([]);
});
