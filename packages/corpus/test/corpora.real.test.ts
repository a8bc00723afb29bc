import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { datasetFile } from '../src/datasets/datasets.ts';
import { readFormulas, sampleCorpus, sampleTrees } from '../src/index.ts';
import { collect } from './scratch.ts';

describe.skipIf(!process.env.MATHLENS_DATA)(
  'real data (skipped unless MATHLENS_DATA is set)',
  () => {
    it.each([2020, 2021])(
      'the %i topics hold the formulas that ARQMath lists for them',
      async (year) => {
        const [fromXml, fromTable] = await Promise.all(
          [`${year}_topics_task1.xml`, `${year}_formulas_latex.tsv`].map(async (file) => {
            const formulas = await collect(
              readFormulas([await datasetFile('arqmath-topics', file)]),
            );
            // ARQMath's table drops the dollars inside \text.
            return new Set(formulas.map((latex) => latex.replaceAll('$', '')));
          }),
        );
        expect(fromTable.size).toBeGreaterThan(500);
        expect(fromXml).toEqual(fromTable);
      },
    );

    const threads = join(process.env.MATHLENS_DATA ?? '', 'arqmath/threads.tar.gz');
    it.skipIf(!existsSync(threads))(
      "ARQMath's threads give formulas without markup (skipped unless the mirror has them)",
      async () => {
        const formulas = new Set();
        for await (const formula of readFormulas([threads]))
          if (formulas.add(formula).size === 3000) break;
        expect(formulas.size).toBe(3000);
        const markup = /<\/?(math|span|m[ino])\b|&(amp|lt|gt);|\\qvar|(?<!\\)% /;
        expect([...formulas].filter((formula) => markup.test(formula))).toEqual([]);
      },
    );

    it('math-se fills a sample of the size of the paper’s', async () => {
      const sample = await sampleCorpus({ dataset: 'math-se' }, { atMost: 70_000 });
      const trees = Object.values(sampleTrees(sample)).flat();
      expect(new Set(trees.map(({ tokens }) => tokens.join(' '))).size).toBe(70_000);
      const { read, usable, rejected } = sample.counts;
      expect(Object.values(rejected).reduce((a, b) => a + b, usable)).toBe(read);
    });
  },
);
