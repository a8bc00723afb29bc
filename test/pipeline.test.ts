import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fixture } from './scratch.ts';
import { copyWorkspace } from './workspace.ts';

const formulas = readFileSync('datasets/sample/formulas.txt', 'utf8')
  .split('\n')
  .filter((line) => line.length < 50);
const experiment = (layers, model = './model') => `version: 1
data: { formulas: formulas.txt }
models: [${model}]
layers: ${layers}
seeds: [1, 2]
controls: false
probe: { rank: 8, maxEpochs: 2 }
`;

test('Nx reruns what an edit can change, and nothing else', { timeout: 400_000 }, () => {
  const { folder, write, nx } = copyWorkspace();
  const comment = (path) => appendFileSync(join(folder, 'packages', path), '// An edit.\n');
  const results = () => readFileSync(join(folder, 'pipelines/own/out/results.json'), 'utf8');
  const ran = () => {
    const { status, log, ran } = nx('own');
    expect(status, log).toBe(0);
    return ran;
  };
  // Nx does not look at ignored files by itself.
  appendFileSync(join(folder, '.gitignore'), 'pipelines/own/formulas.txt\npipelines/own/model\n');
  cpSync(fixture('tiny-bert'), join(folder, 'pipelines/own/model'), { recursive: true });
  write('pipelines/own/formulas.txt', formulas.slice(0, 70).join('\n'));
  write('pipelines/own/experiment.yaml', experiment('[1]'));
  const [embed, first, second] = ['embed-model', 'probe-model-layer-1', 'probe-model-layer-2'];
  expect(ran()).toEqual(['aggregate', embed, 'parse', first, 'report', 'sample']);

  const before = results();
  rmSync(join(folder, 'pipelines/own/out'), { recursive: true });
  expect([ran(), results()]).toEqual([[], before]);

  comment('latex/src/lexer.ts');
  comment('report/src/html.ts');
  expect(ran()).toEqual(['aggregate', 'parse', 'report', 'sample']);

  // The manifest is a cache hit, so the probe must make the shards again.
  rmSync(join(folder, '.store'), { recursive: true });
  comment('probe/src/train.ts');
  expect([ran(), results()]).toEqual([[first], before]);

  write('pipelines/own/experiment.yaml', experiment('[1, 2]'));
  expect(ran()).toEqual(['aggregate', second, 'report']);

  cpSync(fixture('tiny-roberta'), join(folder, 'pipelines/own/model'), { recursive: true });
  expect(ran()).toEqual(['aggregate', embed, first, second, 'report']);

  write('pipelines/own/formulas.txt', formulas.slice(5, 75).join('\n'));
  expect(ran()).toEqual(['aggregate', embed, 'parse', first, second, 'report', 'sample']);
});

test(
  'an edit to the neural models leaves the baselines cached, and an edited library is seen',
  { timeout: 400_000 },
  () => {
    const { folder, write, nx } = copyWorkspace();
    const library = readFileSync('datasets/sample-library/library.jsonl', 'utf8');
    const star = '{ model: star, width: 8, hidden: 4, maxTokens: 8, epochs: 1 }';
    appendFileSync(join(folder, '.gitignore'), 'pipelines/own/library.jsonl\n');
    write('pipelines/own/library.jsonl', library);
    write(
      'pipelines/own/experiment.yaml',
      `version: 1\npremises: { library: library.jsonl, ranking: false, models: [bm25, ${star}] }`,
    );
    const first = nx('own');
    expect(first.status, first.log).toBe(0);

    appendFileSync(join(folder, 'packages/premises/src/neural/star.ts'), '// An edit.\n');
    expect(nx('own').ran).toEqual(['train-star-random-1']);

    write('pipelines/own/library.jsonl', `${library}{"id": "open", "text": "Let $x be a set."}\n`);
    expect(nx('own').log).toMatch(/mathlens: .*library.jsonl, line 205: .*unclosed \$/);
  },
);

test('without the hub, start says so and runs offline, and a broken experiment fails alone', () => {
  const { folder, write, nx, start } = copyWorkspace();
  write('pipelines/starter/experiment.yaml', readFileSync('pipelines/starter/experiment.yaml'));
  write(
    'pipelines/offline/experiment.yaml',
    experiment('[0]', '{ untrained: { blocks: 1, width: 16 } }'),
  );
  write('pipelines/offline/formulas.txt', formulas.slice(0, 70).join('\n'));
  write('pipelines/broken/experiment.yaml', experiment('[0]').replace('seeds', 'seds'));

  const { status, stdout, stderr, log } = start();
  expect(status, log).toBe(0);
  expect(stderr).toContain('could not be fetched from the hub');
  expect(stdout).toMatch(/untrained \(control\)[^]*chain baseline/);
  expect(existsSync(/Report: (.*)/.exec(stdout)[1])).toBe(true);
  expect(existsSync(join(folder, 'pipelines/starter/out'))).toBe(false);

  const broken = nx('broken');
  expect(broken.status).toBe(1);
  expect(broken.log.match(/mathlens: .*/g)).toEqual([
    'mathlens: pipelines/broken/experiment.yaml, line 5: unknown key "seds". Did you mean "seeds"?',
  ]);
});
