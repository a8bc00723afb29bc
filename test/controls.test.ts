import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report';
import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { fixture, scratchFolder } from './scratch.ts';
import { mathlens, sampleFormulas as formulas } from './workspace.ts';

test('probe reports the controls and the other probes, and tree reads a formula with them', async () => {
  const folder = scratchFolder();
  const tooLong = Array.from({ length: 31 }, () => '\\varepsilon').join('\\Longrightarrow');
  writeFileSync(join(folder, 'formulas.txt'), [...formulas.slice(0, 209), tooLong].join('\n'));
  cpSync(fixture('tiny-bert'), join(folder, 'model'), { recursive: true });
  const probed = mathlens(
    folder,
    ...'probe --model model --formulas formulas.txt --out out --rank 8 --max-epochs 4'.split(' '),
    ...'--layers 1-2 --seeds 4,5 --input written --depth --parser --ranks 1,4 --threads 1'.split(
      ' ',
    ),
  );
  expect(probed.status, probed.log).toBe(0);
  expect(probed.stdout).toContain('model could not read 1 of the formulas');

  const {
    chain,
    models: [{ best, controls, extraProbes, reading }],
  } = (await readResults(join(folder, 'out/results.json'))).probing;
  const against = Object.fromEntries(controls.against.map((control) => [control.name, control]));
  expect(reading.overLong).toBe(1);
  expect([controls.layer, controls.scores.uuas.value]).toEqual([
    best.uuas.layer,
    expect.closeTo(best.uuas.mean, 12),
  ]);
  expect(against.chain.scores).toMatchObject({
    dspr: { value: expect.closeTo(chain.test.dspr, 12) },
    apart: { high: 0 },
  });
  // Of the controls and the model, no two may be the same measurement under another name.
  const dsprs = [controls, ...controls.against].map(({ scores }) => scores.dspr.value);
  expect(dsprs.length).toBeGreaterThan(5);
  expect(new Set(dsprs).size).toBe(dsprs.length);
  expect(against.controlTask.margin.uuas.value).toBeCloseTo(
    best.uuas.mean - against.controlTask.scores.uuas.value,
    12,
  );
  expect(extraProbes.ranks.map(({ rank }) => rank)).toEqual([1, 4]);
  const page = parseHTML(readFileSync(join(folder, 'out/report.html'), 'utf8')).document.body
    .textContent;
  expect(page).toMatch(/parser loss[^]*variables renamed[^]*Kind of edge[^]*Unknown pieces/);
  expect(page).not.toMatch(/NaN|undefined/);

  const tree = (...args) => mathlens(folder, 'tree', '--probe', 'out', ...args);
  expect(tree('-x^2+1').stdout).toMatch(
    /^Gold +model, layer \d\n\+ [^]*\d of 5 edges are right.*the depth probe's/,
  );
  expect(tree('--layer', '7', 'x').stderr).toBe(
    'mathlens: out has no probe of layer 7. Its layers are 1, 2.\n',
  );
  renameSync(join(folder, 'model'), join(folder, 'moved'));
  expect(tree('x').stderr).toContain('Name its folder with --model');
  expect(tree('--model', fixture('tiny-roberta'), 'x').stderr).toContain('is not the model that');

  // The trees of the command are those that the scores count.
  const { openTreeReader } = await import('@mathlens/experiment');
  const { sampleTrees } = await import('@mathlens/corpus');
  const sample = JSON.parse(readFileSync(join(folder, 'out/stages/sample.json'), 'utf8'));
  const reader = await openTreeReader(join(folder, 'out'), {
    model: join(folder, 'moved'),
    layer: 1,
    seed: 5,
  });
  const edges = [];
  for (const gold of sampleTrees(sample, { detailed: true }).test) {
    const { right, heads } = await reader.read(gold);
    edges.push(...right.filter((_, at) => heads[at] !== 0));
  }
  const { runs } = JSON.parse(readFileSync(join(folder, 'out/stages/model/layer-1.json'), 'utf8'));
  expect(edges.filter(Boolean).length / edges.length).toBeCloseTo(runs[1].test.uuas, 2);
});
