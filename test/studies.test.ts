// Adds three studies to a copy of the source, each with one file and one line, and uses them.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report';
import { compareResults } from '@mathlens/report/compare';
import { build } from 'esbuild';
import { parseHTML } from 'linkedom';
import Papa from 'papaparse';
import { afterAll, expect, test } from 'vitest';
import { studySlug } from '../packages/experiment/src/plan/slugs.ts';
import { fixture } from './scratch.ts';
import { copyWorkspace, sampleFormulas } from './workspace.ts';

const { folder, read, write } = copyWorkspace(afterAll);
const studies = 'packages/experiment/src/studies';
const added = { mirrored: 'mirrored.ts', fewShot: 'few-shot.ts', rerun: 'rerun.ts' };
for (const [name, file] of Object.entries(added)) {
  write(`${studies}/${file}`, readFileSync(fixture(`studies/${file}`)));
  write(
    `${studies}/table.ts`,
    `${read(`${studies}/table.ts`)}export * as ${name} from './${file}';\n`,
  );
}

function node(...args) {
  const env = { ...process.env, MATHLENS_CACHE: join(folder, '.store') };
  const result = spawnSync(process.execPath, args, { cwd: folder, env, encoding: 'utf8' });
  expect(result.status, result.stderr).toBe(0);
  return result.stdout;
}

write('formulas.txt', sampleFormulas.slice(0, 70).join('\n'));
const terminal = node(
  ...['packages/cli/bin/mathlens.js', 'probe', '--model', fixture('tiny-bert')],
  ...'--formulas formulas.txt --out out --layers 1 --seeds 1 --rank 4 --max-epochs 2'.split(' '),
  ...'--threads 1 --mirror --few-shot 10 --rerun'.split(' '),
);
const results = await readResults(join(folder, 'out/results.json'));
const [{ model, controls, extraProbes, layers }] = results.probing.models;
const mirrored = controls.against.find(({ name }) => name === 'mirrored');
const records = (file) =>
  Papa.parse(read(`out/${file}`).trim(), { header: true, dynamicTyping: true }).data;

write(
  'plan.mjs',
  `import { createProgram } from './packages/cli/src/program.ts';
  import { estimateProbing } from './packages/experiment/src/plan/estimate.ts';
  import { planExperiment } from './packages/experiment/src/plan/plan.ts';
  import { checkExperiment } from './packages/experiment/src/schema/experiment.ts';
  import { experimentJsonSchema } from './packages/experiment/src/schema/schema.ts';
  const least = { version: 1, data: { dataset: 'sample' }, models: [${JSON.stringify(fixture('tiny-bert'))}] };
  const keys = { extraControls: { mirrored: true }, extraProbes: { fewShot: 10, rerun: true } };
  const planned = async (experiment) => ({
    tasks: await planExperiment(experiment, '.'),
    probes: (await estimateProbing(experiment, '.')).total.probes,
  });
  const check = async (more) => planned(checkExperiment({ ...least, ...more }));
  console.log(JSON.stringify({
    help: createProgram().commands.find((one) => one.name() === 'probe').helpInformation(),
    schema: experimentJsonSchema().properties,
    off: await check({}),
    on: await check(keys),
    refusal: await check({ ...keys, controls: false }).catch(({ message }) => message),
  }));`,
);
const { help, schema, off, on, refusal } = JSON.parse(node('--import', 'tsx', 'plan.mjs'));

test('each has its flag and its key', () => {
  expect(help).toMatch(/--few-shot <n> +add a probe trained on[^]*--mirror +add a control/);
  expect(schema.extraControls.properties.mirrored).toMatchObject({ type: 'boolean' });
  expect(schema.extraProbes.properties.fewShot).toMatchObject({ type: 'integer' });
  expect(results.experiment).toMatchObject({
    extraControls: { mirrored: true },
    extraProbes: { fewShot: 10, rerun: true },
  });
  expect(refusal).toContain('the controls are off');
});

test('each has a task of its own, and leaves the earlier tasks as they are', () => {
  const isNew = ({ name }) => !off.tasks.some((task) => task.name === name);
  expect(on.tasks.filter(isNew).map(({ name }) => name)).toEqual(
    ['few-shot', 'mirrored', 'rerun'].map((name) => `examine-tiny-bert_${name}`),
  );
  expect(on.tasks.filter((task) => !isNew(task)).slice(0, -2)).toEqual(off.tasks.slice(0, -2));
  expect(on.probes).toBe(off.probes + 1);
});

test('the files that the plan declares are the ones that are written', () => {
  const tables = (names) => names.filter((name) => name.endsWith('.csv')).sort();
  expect(tables(on.tasks.at(-1).outputs)).toEqual(tables(readdirSync(join(folder, 'out'))));
  const declared = on.tasks.filter(({ stage }) => stage === 'examine').flatMap((t) => t.outputs);
  expect(declared).toContain('probes/tiny-bert/best-layer/few-shot.safetensors');
  expect(declared.filter((path) => !existsSync(join(folder, 'out', path)))).toEqual([]);
});

test('results.json and the CSV files hold what they found', () => {
  expect(mirrored).toMatchObject({ name: 'mirrored', layer: 1 });
  expect(mirrored.scores.dspr.value).not.toBe(controls.scores.dspr.value);
  expect(records('controls.csv').find(({ condition }) => condition === 'mirrored')).toMatchObject({
    margin_uuas: controls.scores.uuas.value - mirrored.scores.uuas.value,
  });
  const { uuas, loss } = extraProbes.fewShot.run.test;
  expect(records('extra-probes.csv')).toMatchObject([
    { probe: 'distance', uuas: layers[0].runs[0].test.uuas, test_loss: null },
    { probe: '10 formulas', uuas, test_loss: loss },
  ]);
  const { tokens } = JSON.parse(read('out/stages/trees.json')).test[0];
  expect(records('rerun.csv')).toEqual([
    { model: 'tiny-bert', layer: 1, formula: 0, values: tokens.length * model.width },
  ]);
});

test('the terminal and the page show their rows, words and findings', () => {
  const { document } = parseHTML(read('out/report.html'));
  const textOf = (id) => document.getElementById(id).textContent;
  for (const text of [terminal, textOf('margins') + textOf('layers')])
    expect(text).toMatch(/trees mirrored[^]*Loss[^]*10 formulas[^]*embedded again, layer 1 of/);
  expect(textOf('margins')).toMatch(/Trees mirrored\s+The same probes, scored against/);
  expect(textOf('layers')).toContain('how much the size of the train set matters');
  expect(textOf('findings')).toMatch(/against the mirrored trees[^]*also probed with 10 formulas/);
  expect(read('out/tables/rerun-tiny-bert.md')).toContain('| the first |');
});

test('compare holds their figures to its tolerance', () => {
  const worse = structuredClone(results);
  worse.probing.models[0].studies.find(({ name }) => name === 'fewShot').compared[
    'few-shot UUAS'
  ] -= 0.1;
  const { changes, failed } = compareResults(results, worse);
  expect(failed).toBe(true);
  expect(changes.filter(({ figure }) => /few-shot|mirrored/.test(figure))).toMatchObject([
    { base: extraProbes.fewShot.run.test.uuas, verdict: 'worse' },
    { base: mirrored.margin.uuas.value, verdict: 'within' },
  ]);
});

/** The files of `experiment` that some entry points load, with the imports of each. */
async function importsOf(entries, plugins = []) {
  const { metafile } = await build({
    plugins,
    entryPoints: entries.map((entry) => join(folder, 'packages/experiment/src', entry)),
    ...{ bundle: true, packages: 'external', platform: 'node', format: 'esm' },
    ...{ metafile: true, write: false, outdir: 'unused' },
  });
  return metafile.inputs;
}

test('no stage before aggregation imports a study', async () => {
  const stages = ['sample', 'parse', 'embed', 'probe', 'choose', 'examine', 'score', 'drop'];
  const files = Object.keys(await importsOf(stages.map((stage) => `stages/${stage}.ts`)));
  expect(files).toContainEqual(expect.stringContaining('stages/subject.ts'));
  expect(files.filter((file) => file.includes('src/studies/'))).toEqual([]);
});

test("a study's `run` reaches neither its flag nor its words", async () => {
  const ran = results.probing.studies.filter(({ name }) => name !== 'chain');
  expect(ran.length).toBeGreaterThan(6);
  for (const { name, explanation } of ran) {
    const { outputFiles } = await build({
      stdin: {
        contents: `export { run } from './${studySlug(name)}.ts';`,
        resolveDir: join(folder, studies),
      },
      ...{ bundle: true, packages: 'external', format: 'esm', charset: 'utf8', write: false },
    });
    expect(outputFiles[0].text).not.toContain('flag:');
    if (explanation) expect(outputFiles[0].text).not.toContain(explanation.slice(0, 30));
  }
});

test('the table of studies loads no other package', async () => {
  const onlyAtOnce = {
    name: 'what is loaded at once',
    setup: ({ onResolve }) =>
      onResolve({ filter: /./ }, ({ kind }) =>
        kind === 'dynamic-import' ? { external: true } : undefined,
      ),
  };
  const files = await importsOf(['plan/studies.ts'], [onlyAtOnce]);
  const imports = Object.values(files).flatMap((file) => file.imports);
  const outside = imports.filter(({ external }) => external);
  expect(outside).toContainEqual(expect.objectContaining({ path: '@mathlens/probe' }));
  expect(outside.filter(({ kind }) => kind !== 'dynamic-import')).toEqual([]);
});
