import { expect, test } from 'vitest';
import { madeUpResults } from '../../../test/bench/report-results.ts';
import { probingNotices } from '../src/notes.ts';

test("a chosen rank above a model's width gets a notice", () => {
  const { probing } = madeUpResults({ names: ['narrow', 'wide'], layers: 2, seeds: 1 });
  probing.models[0].model.width = 32;
  probing.models[1].model.width = 64;
  const about = (rank) =>
    probingNotices({ ...probing, probe: { ...probing.probe, rank } }).filter((notice) =>
      notice.includes('rank'),
    );
  expect(about(64)).toEqual([expect.stringContaining('64, is above the 32 dimensions of narrow')]);
  expect(about(768)).toEqual([]);
});
