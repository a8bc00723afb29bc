import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { awkward, awkwardRun, awkwardTail } from './awkward-run.ts';
import { onPath, phone, visit, widthOf } from './chromium.ts';
import { scratchFolder } from './scratch.ts';
import { mathlens } from './workspace.ts';

const folder = scratchFolder(afterAll);
const out = await awkwardRun(folder);
const report = pathToFileURL(join(out, 'report.html')).href;

test("the explorer's controls work by keyboard", async (context) => {
  const page = await visit(context, report);
  const score = () => page.textContent('#score');
  const source = () => page.textContent('#reading annotation');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  expect(await score()).toContain(`${awkward}, layer`);
  const first = await source();
  expect(first).toContain(awkwardTail);

  await page.focus('#model');
  await press('ArrowDown', 'Tab', 'Home');
  expect([await score(), await source()]).toEqual([
    expect.stringMatching(/^second, layer 0/),
    first,
  ]);
  await press('End');
  const [, right, edges] = /^second, layer 2: (\d+) of (\d+)/.exec(await score());
  const counts = ['path.gold', 'path.predicted[stroke-dasharray=none]', '.matrices svg'].map(
    (shapes) => page.locator(`#reading ${shapes}`).count(),
  );
  expect(await Promise.all(counts)).toEqual([Number(edges), Number(right), 2]);

  await press('Tab', 'Space');
  const shares = (await page.locator('#formula option').allTextContents())
    .map((text) => /(\d+)\/(\d+)/.exec(text))
    .map(([, found, all]) => found / all);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares[0]).toBeLessThan(shares.at(-1));

  expect(await source()).toBe(first);
  await press('Tab', 'Tab', 'Tab', 'Enter');
  const chosen = await source();
  expect(chosen).not.toBe(first);
  await page.selectOption('#layer', '0');
  expect(await source()).toBe(chosen);
  await page.selectOption('#layer', '2');
  await page.press('#previous', 'Enter');
  expect(await source()).toBe(first);
});

test('the report fits a phone, and prints what is folded away', async (context) => {
  const page = await visit(context, report, phone);
  const folded = page.locator('#layers details table').first();
  expect(await folded.isVisible()).toBe(false);
  await page.emulateMedia({ media: 'print' });
  expect(await folded.evaluate((table) => table.checkVisibility())).toBe(true);
  expect(await page.isVisible('#chooser')).toBe(false);

  await page.emulateMedia({ media: 'screen' });
  await page.locator('details').evaluateAll((all) => all.forEach((one) => (one.open = true)));
  expect(await widthOf(page)).toBe(360);
  expect(await page.locator('#premises .katex').count()).toBeGreaterThan(10);
  await page.getByRole('link', { name: 'About this run' }).press('Enter');
  expect((await page.locator('#run').boundingBox()).y).toBeLessThan(100);
});

test('without scripts the explorer shows one formula', async (context) => {
  const page = await visit(context, report, { javaScriptEnabled: false });
  expect([await page.isVisible('#reading svg'), await page.isVisible('#chooser')]).toEqual([
    true,
    false,
  ]);
});

test('each SVG file is well-formed', async (context) => {
  const page = await visit(context, report, {}, pathToFileURL(out).href);
  const files = readdirSync(join(out, 'figures')).filter((name) => name.endsWith('.svg'));
  expect(files.length).toBeGreaterThan(5);
  for (const file of files) {
    await page.goto(pathToFileURL(join(out, 'figures', file)).href);
    expect(await page.locator('parsererror, script').count(), file).toBe(0);
    expect(await page.locator('text').count(), file).toBeGreaterThan(5);
  }
});

test('serve draws a formula with its probe, and suggests premises', async (context) => {
  const train = ['premises', 'train', '--library', 'library.jsonl', '--out', 'index'];
  expect(mathlens(folder, ...train).status).toBe(0);
  const args = ['--probe', out, '--model', 'second', '--index', join(folder, 'index')];
  const server = spawn(process.execPath, [
    'packages/cli/bin/mathlens.js',
    'serve',
    ...args,
    '--port',
    '0',
  ]);
  onTestFinished(() => server.kill());
  const [line] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
  expect(String(line)).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\n$/);
  const page = await visit(context, String(line).trim(), phone);

  const formula = `x^2${awkwardTail}`;
  await page.getByLabel('Formula').fill(formula);
  await page.keyboard.press('Enter');
  const { stdout } = mathlens(folder, 'tree', ...args.slice(0, 4), formula);
  expect(await page.textContent('#score')).toContain(/\d+ of \d+ edges/.exec(stdout)[0]);
  expect([await page.inputValue('[name=formula]'), await widthOf(page)]).toEqual([formula, 360]);

  await page.fill('[name=formula]', '(x');
  await page.getByRole('button', { name: 'Draw the tree' }).click();
  expect(await page.getByRole('alert').textContent()).toContain('cannot be parsed');

  await page.getByLabel('Conjecture').fill('</textarea>A group $G$ of prime order is cyclic.');
  await page.getByRole('button', { name: 'Suggest premises' }).click();
  await page.locator('#conjecture-answer[aria-busy=false]').waitFor();
  expect(await page.textContent('.premises li')).toContain(awkward);
  expect([await page.locator('.premises li').count(), await widthOf(page)]).toEqual([10, 360]);
});

test.for(['booktabs', 'booktabs,graphicx'])(
  'the LaTeX tables, and the figures if it has graphicx, compile with %s',
  (packages, { skip }) => {
    if (!onPath('pdflatex')) skip('pdflatex is not on the PATH.');
    const floats = (packages.includes('graphicx') ? ['tables', 'figures'] : ['tables'])
      .flatMap((kind) => readdirSync(join(out, kind)).map((name) => `${kind}/${name}`))
      .filter((path) => path.endsWith('.tex'));
    expect(floats.length).toBeGreaterThan(10);
    const inputs = floats.map((path) => `\\input{${path}}\\clearpage\n`).join('');
    const preamble = `\\documentclass{article}\\usepackage{${packages}}\\begin{document}\n`;
    writeFileSync(join(out, 'all.tex'), `${preamble}${inputs}\\end{document}\n`);
    const options = ['-halt-on-error', '-interaction=nonstopmode', '-no-shell-escape'];
    const { status } = spawnSync('pdflatex', [...options, 'all.tex'], { cwd: out });
    const log = readFileSync(join(out, 'all.log'), 'utf8');
    expect(status, log.slice(-2000)).toBe(0);
    expect(log).not.toContain('Float too large');
    expect(/Overfull .*\(\d{3}/.test(log)).toBe(!packages.includes('graphicx'));
  },
);
