import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { readResults, reportHtml, reportText } from '../src/index.ts';
import { upgraded } from '../src/results/upgrade.ts';

const released = await readResults(fixture('releases/5d8d6a4/run/results.json'));

test('results without words keep their numbers, and get the words of their release', () => {
  expect(upgraded(released)).toMatchObject(released);
  const { document } = parseHTML(reportHtml(released));
  expect([...document.querySelectorAll('#margins dt')].map((term) => term.textContent)).toEqual([
    'Same model, untrained',
    'Embedding layer',
    'Variables renamed',
    'Control task',
    'Not neighbours',
  ]);
  expect(document.getElementById('findings').textContent).toMatch(
    /With other letters for the variables it (gains|loses) \d[^]*Its selectivity is/,
  );
  expect(reportText(released)).toMatch(
    /Probe +UUAS +DSpr +Root +NSpr +Directed\ndistance .*\nparser loss .*\ndepth .*\nrank 2 /,
  );
});

test('results that have words are shown with those', () => {
  const results = upgraded(released);
  results.probing.studies.find(({ name }) => name === 'controlTask').label = 'memorised trees';
  expect(reportText(results)).toMatch(/^memorised trees /m);
});
