// The served page in Chromium, on a real library: the blueprint of the PFR project.
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { askPremises, readLibrary, trainIndex, watchIndex } from '@mathlens/premises';
import { serve } from '@mathlens/report/serve';
import { expect, onTestFinished, test } from 'vitest';
import { groupsIndex, lemma } from '../packages/premises/test/groups.ts';
import { proseHtml } from '../packages/report/src/premises/prose.ts';
import { phone, visit, widthOf } from './chromium.ts';
import { scratchFolder } from './scratch.ts';

const { raw } = String;
const blueprint = join(process.env.MATHLENS_DATA ?? '', 'latex-projects/pfr/web.tex');
const patiently = { timeout: 60_000 };

async function pageOf(context, tools, options) {
  const { url, close } = await serve(tools);
  onTestFinished(close);
  return visit(context, url, options);
}

const suggested = (page) =>
  page.locator('#conjecture-answer .premises > li > .aside > a').allTextContents();

test('the page keeps up with fast typing, and Back restores fields and answers', async (context) => {
  context.skip(!existsSync(blueprint), 'MATHLENS_DATA has no latex-projects/pfr folder');
  const index = trainIndex(await readLibrary([blueprint]));
  const page = await pageOf(context, { index }, phone);
  let loads = 0;
  page.on('load', () => loads++);
  // Each answer takes less time than the one before, so that a stale one would arrive last.
  let delay = 600;
  await page.route('**/answer/*', (route) => setTimeout(() => route.continue(), (delay /= 2)));
  const shown = async () => ({
    formula: await page.inputValue('[name=formula]'),
    set: await page.locator('#formula-answer annotation').allTextContents(),
    conjecture: await page.inputValue('[name=conjecture]'),
    premises: await suggested(page),
  });
  async function expectShown(formula, conjecture) {
    const answer = conjecture && (await askPremises(index, { text: conjecture }));
    const premises = answer ? answer.suggestions.map(({ id }) => id) : [];
    await expect.poll(shown, patiently).toEqual({ formula, set: [formula], conjecture, premises });
  }

  await page.keyboard.type('x^2\n+\\bbH[X]\n');
  const formula = raw`x^2+\bbH[X]`;
  await expectShown(formula, '');

  const first = raw`We have $\bbH[A,B] \leq \bbH[A] + \bbH[B]$ for independent variables`;
  const second = `${first} and their Ruzsa distance.`;
  await page.focus('[name=conjecture]');
  await page.keyboard.type(first);
  await page.keyboard.press('Control+Enter');
  await page.keyboard.type(second.slice(first.length));
  await expectShown(formula, second);
  expect(await page.locator('#conjecture-answer code').count()).toBe(0);
  expect(await widthOf(page)).toBe(360);

  await page.goBack();
  await expectShown(formula, first);
  await page.goBack();
  await expectShown(formula, '');
  await page.goBack();
  await expectShown('x^2', '');
  await page.goForward();
  await page.goForward();
  await expectShown(formula, first);
  expect(loads).toBe(0);

  await page.reload();
  await expectShown(formula, first);
  await page.focus('[name=formula]');
  await page.keyboard.type('+(y');
  await expect.poll(() => page.textContent('.fault'), patiently).toBe(`${formula}+(y`);
  expect(await page.textContent('.fault mark')).toBe('(');
});

test('the answer on an open page follows a watched library', async (context) => {
  const folder = scratchFolder();
  const watched = await watchIndex(await groupsIndex(folder));
  onTestFinished(watched.close);
  const page = await pageOf(context, { watched });
  await page.fill('[name=conjecture]', 'A nilpotent group is solvable.');
  await expect.poll(() => suggested(page), patiently).toHaveLength(7);
  appendFileSync(join(folder, 'groups.tex'), lemma('new', 'A $p$-group is nilpotent.'));
  await expect.poll(() => suggested(page), patiently).toContain('new');
  appendFileSync(join(folder, 'groups.tex'), raw`\begin{lemma} Half`);
  expect(await page.getByRole('alert').textContent()).toMatch(/do not count yet.*groups\.tex/);
  await page.getByRole('link', { name: 'new', exact: true }).first().click();
  expect(await page.textContent('#statement-answer .conjecture')).toContain('nilpotent');
});

test("a long formula's matrices scroll on a phone, at their full size", async (context) => {
  const read = async ({ heads }) => ({
    heads,
    distances: heads.flatMap((_, row) => heads.map((_, column) => Math.abs(row - column))),
  });
  const page = await pageOf(context, { probe: { name: 'a chain', read } }, phone);
  await page.fill('[name=formula]', `${'x+'.repeat(30)}x`);
  const matrix = page.locator('.matrices .scrolls').first();
  expect(await matrix.evaluate((box) => box.scrollWidth / box.clientWidth)).toBeGreaterThan(2);
  expect(await widthOf(page)).toBe(360);
});

test('no statement or title of the blueprint shows its source', async ({ skip }) => {
  skip(!existsSync(blueprint), 'MATHLENS_DATA has no latex-projects/pfr folder');
  const { statements, macros } = await readLibrary([blueprint]);
  const showsSource = ({ title = '', text }) =>
    /<code>|[\\$]/.test(
      proseHtml(`${title} ${text}`, macros).markup.replace(/<annotation[^]*?<\/annotation>/g, ''),
    );
  expect(statements.length).toBeGreaterThan(200);
  expect(statements.filter(showsSource)).toEqual([]);
});
