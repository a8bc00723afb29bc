import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { planExperiment } from '../src/plan/plan.ts';
import { studySlug } from '../src/plan/slugs.ts';
import { studies } from '../src/plan/studies.ts';
import { modulesOf } from '../src/run.ts';
import { checkExperiment } from '../src/schema/experiment.ts';
import { openSubject } from '../src/stages/subject.ts';

const source = fileURLToPath(new URL('../src', import.meta.url));

test("each study's file is in the table under its name, and has a place of its own", () => {
  const files = studies.map(({ name }) => `${studySlug(name)}.ts`);
  expect(readdirSync(join(source, 'studies')).sort()).toEqual(
    [...files, 'study.ts', 'table.ts'].sort(),
  );
  expect(new Set(studies.map(({ kind, order }) => `${kind} ${order}`)).size).toBe(studies.length);
});

test('a task loads the studies that it runs, and no others', async () => {
  const experiment = checkExperiment({
    version: 1,
    data: { dataset: 'sample' },
    models: ['./tiny-bert'],
    extraProbes: { depth: true, parser: true, ranks: [2] },
  });
  const tasks = (await planExperiment(experiment, fixture(''))).filter(
    ({ stage }) => stage === 'examine',
  );
  const loaded = (task) => modulesOf(task).map(({ pathname }) => basename(pathname, '.ts'));
  expect(Object.fromEntries(tasks.map((task) => [task.name, loaded(task)]))).toMatchObject({
    'examine-tiny-bert_controls': ['examine', 'embedding', 'renamed'],
    'examine-tiny-bert_control-task': ['examine', 'control-task'],
    'examine-tiny-bert_depth': ['examine', 'depth'],
    'examine-tiny-bert_parser': ['examine', 'parser'],
    'examine-tiny-bert_rank-2': ['examine', 'ranks'],
    'examine-tiny-bert_untrained_scores': ['examine', 'untrained'],
  });
});

test('a study gets nothing that its task has not declared', async () => {
  const out = fixture('releases/5d8d6a4/run');
  const model = { slug: 'tiny-bert', source: { folder: fixture('tiny-bert') } };
  const subject = await openSubject({ model, name: 'new', needs: [] }, { base: out, out });
  expect(await subject.probes()).toHaveLength(2);
  await expect(subject.probes({ layer: 0 })).rejects.toThrow("must list 'embeddingLayer'");
  await expect(subject.testExamples({ renamed: true })).rejects.toThrow("must list 'renamed'");
  await expect(subject.save({})).rejects.toThrow("must list 'savedProbe'");
  expect(() => subject.training()).toThrow("must list 'training'");
});
