import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyWorkspace, sampleFormulas as formulas } from './workspace.ts';

const experiment = `version: 1
data: { formulas: formulas.txt }
models: [{ untrained: { blocks: 1, width: 16 } }]
layers: [0]
seeds: [1, 2]
controls: false
probe: { rank: 8, maxEpochs: 2 }
`;

test('without the hub, start says so and runs offline, and a broken experiment fails alone', () => {
  const { folder, write, nx, start } = copyWorkspace();
  write('pipelines/starter/experiment.yaml', readFileSync('pipelines/starter/experiment.yaml'));
  write('pipelines/offline/experiment.yaml', experiment);
  write('pipelines/offline/formulas.txt', formulas.slice(0, 70).join('\n'));
  write('pipelines/broken/experiment.yaml', experiment.replace('seeds', 'seds'));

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
