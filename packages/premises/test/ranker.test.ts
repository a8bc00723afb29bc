import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../../test/scratch.ts';
import { ablateRanker } from '../src/evaluation/ablation.ts';
import {
  evaluatePairs,
  evaluateRanking,
  libraryTask,
  rankPremises,
  readIndex,
  readLibrary,
  sampleLibraryPath,
  scorePairs,
  suggestPremises,
  trainIndex,
  writeIndex,
} from '../src/index.ts';
import { signalNames } from '../src/ranker/columns.ts';

const library = await readLibrary([sampleLibraryPath]);
const task = libraryTask(library, { negatives: 'random', count: 2 });
const index = trainIndex(library);
const conjecture = String.raw`Let $f$ be differentiable on $(a, b)$, with $|f'| \le M$. Then $|f(b) - f(a)| \le M (b - a)$.`;
const ids = (suggestions) => suggestions.map(({ id }) => id);

it('beats the baselines on the built-in library', () => {
  const f1 = (method) => evaluatePairs(task, scorePairs(method, task)).dev.f1.value;
  const map = (method) => evaluateRanking(task, rankPremises(method, task).dev).all.map.value;
  expect(f1('always-yes')).toBe(0.5);
  for (const baseline of ['citation-count', 'tf-idf', 'bm25', 'neighbours']) {
    expect(f1('ranker')).toBeGreaterThan(f1(baseline));
    expect(map('ranker')).toBeGreaterThan(map(baseline));
  }
});

it('an ablation that keeps all is the ranker, and one that keeps nothing is chance', () => {
  const [all, none] = ablateRanker(task, [signalNames, []]);
  expect(all).toEqual(evaluateRanking(task, rankPremises('ranker', task).dev));
  expect(none.all.map.value).toBeLessThan(0.1);
});

describe('suggestions', () => {
  it('come from trees, best first, with scores that add up to 1', () => {
    expect(index.trees.length).toBeGreaterThan(10);
    const scores = suggestPremises(index, conjecture, 1000).map(({ score }) => score);
    expect(scores).toHaveLength(library.statements.length);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(scores.reduce((sum, score) => sum + score)).toBeCloseTo(1, 3);
  });

  it('say why', () => {
    const { why } = suggestPremises(index, conjecture, 3).find(({ id }) => id === 'mean-value');
    expect(ids(why.citedBy).sort()).toEqual([
      'fundamental-calculus',
      'positive-derivative',
      'zero-derivative',
    ]);
    expect(why.shares).toEqual(['differentiable']);
  });

  it('never hold the conjecture itself', () => {
    const { id, text } = library.statements.at(-1);
    const suggestions = suggestPremises(index, text, 1000);
    expect(ids(suggestions.flatMap((one) => [one, ...one.why.citedBy]))).not.toContain(id);
  });

  it('need no citations', () => {
    const bare = trainIndex({ ...library, citations: library.citations.map(() => []) });
    expect(ids(suggestPremises(bare, conjecture, 3))).toContain('mean-value');
    expect(ids(suggestPremises(bare, 'Each finite topological space is compact.', 3))).toContain(
      'compact',
    );
  });

  it.each([[[[]]], [[[1], []]]])('work for a library with the citations %j', (citations) => {
    const tiny = trainIndex({
      statements: library.statements.slice(0, citations.length),
      citations,
    });
    expect(suggestPremises(tiny, 'A subset').map(({ score }) => score > 0)).toEqual(
      citations.map(() => true),
    );
  });

  it('are not made up for a foreign or faulty text', () => {
    expect(suggestPremises(index, 'Zebras graze')).toEqual([]);
    expect(() => suggestPremises(index, ' ')).toThrow('is empty');
    expect(() => suggestPremises(index, 'If $x')).toThrow('unclosed $');
  });
});

it('a stored index gives the same suggestions, and refuses damage and later versions', async () => {
  const folder = scratchFolder();
  await expect(readIndex(folder)).rejects.toThrow('holds no premise index');
  await writeIndex(folder, index);
  expect(suggestPremises(await readIndex(folder), conjecture)).toEqual(
    suggestPremises(index, conjecture),
  );
  const path = join(folder, 'index.json');
  const stored = readFileSync(path, 'utf8');
  await writeIndex(folder, trainIndex(await readLibrary([sampleLibraryPath])));
  expect(readFileSync(path, 'utf8') === stored).toBe(true);
  writeFileSync(path, `\uFEFF${JSON.stringify(JSON.parse(stored), null, 2)}`);
  expect((await readIndex(folder)).statements).toEqual(index.statements);
  writeFileSync(path, stored.replace('Subset', 'Sunset'));
  await expect(readIndex(folder)).rejects.toThrow('damaged');
  writeFileSync(path, stored.replace('"version":3', '"version":4'));
  await expect(readIndex(folder)).rejects.toThrow('Upgrade mathlens');
});
