import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readResults } from '@mathlens/report';
import { expect, test, vi } from 'vitest';
import { copyWorkspace, sampleFormulas as formulas, tasksRun } from './workspace.ts';

// The absent model must fail without a question to the hub.
vi.stubEnv('HF_HUB_OFFLINE', '1');

test(
  'a model that cannot be fetched fails alone, and embeddings go model by model',
  { timeout: 400_000 },
  async () => {
    const { folder, write, nx, start } = copyWorkspace();
    write('pipelines/own/formulas.txt', formulas.slice(0, 70).join('\n'));
    write(
      'pipelines/own/experiment.yaml',
      `version: 1
data: { formulas: formulas.txt }
models:
  - { untrained: { blocks: 1, width: 16 }, name: one }
  - { id: lab/absent, layers: 0-12 }
  - { untrained: { blocks: 1, width: 16, seed: 1 }, name: two }
layers: [0]
seeds: [1]
probe: { rank: 4, maxEpochs: 1 }
keepEmbeddings: false
`,
    );
    expect(start('own', '--dry-run').stdout).toMatch(
      /lab\/absent +will fail[^]*embeddings at a time[^]*Work: 4 probes/,
    );

    const first = nx('own');
    expect(first.status).toBe(1);
    expect(first.log).toMatch(/1 of its 3 models failed:\s+lab\/absent: lab\/absent is not in/);
    expect(first.log.indexOf('own/drop-one')).toBeLessThan(first.log.indexOf('own/embed-two'));
    expect(first.ran).toEqual(expect.arrayContaining(['drop-one', 'drop-two']));
    expect(readdirSync(join(folder, '.store/embeddings'), { recursive: true })).toEqual([]);

    const watched = start('own');
    expect([watched.status, watched.stdout]).toEqual([1, '']);
    // Three tasks fail alike, and the estimate before them names the cause too.
    expect(watched.stderr.match(/mathlens: lab\/absent is not in/g)).toHaveLength(1);
    expect(watched.stderr).not.toMatch(/NX|task\.js/);

    const mend = /npx mathlens start (own .*)/.exec(watched.stderr)[1].split(' ');
    const second = start(...mend, '--verbose');
    expect(second.status, second.log).toBe(0);
    expect(second.stdout).toContain('This run left out lab/absent.');
    expect(tasksRun(second.log)).toContain('report');
    expect(tasksRun(second.log).join()).not.toMatch(/embed|probe|examine/);
    const { comparisons } = (await readResults(join(folder, 'pipelines/own/out/results.json')))
      .probing;
    expect(comparisons).toMatchObject([{ first: 'one', second: 'two', formulas: 10 }]);
  },
);
