// What makes training quick on a large library must not change what it learns.
import { seededRandom, uniformValues } from '@mathlens/core/random';
import { expect, it, vi } from 'vitest';
import { readLibrary, sampleLibraryPath, trainIndex } from '../src/index.ts';
import { recycling, scattered, zeros } from '../src/ranker/arrays.ts';
import { countViews } from '../src/ranker/terms/count-views.ts';
import * as graphs from '../src/ranker/graph.ts';
import * as sums from '../src/ranker/graph-sums.ts';
import { sampleConjectures } from '../src/ranker/trees/questions.ts';
import { coverageIn } from '../src/ranker/shared-work.ts';
import { queryOf } from '../src/ranker/signal.ts';
import { knownConjecture } from '../src/ranker/conjecture.ts';
import { librarySpace } from '../src/ranker/space.ts';
import { countTerms } from '../src/ranker/terms/term-counts.ts';
import { eachView, statementTerms } from '../src/ranker/terms/terms.ts';
import { teamOf } from '../src/ranker/threads/team.ts';
import { inParts, sharedArray } from '../src/ranker/threads/threads.ts';
import { binTable } from '../src/ranker/trees/bins.ts';
import { addTrees } from '../src/ranker/trees/tree.ts';
import { derivativesOf } from '../src/ranker/trees/derivatives.ts';
import { rankingLoss } from '../src/ranker/trees/losses.ts';

const seen = vi.hoisted(() => ({ workers: 0, results: [], awaited: 0 }));

// A small library gets threads here, and the caller stands back until workers have sent results.
vi.mock('../src/ranker/space.ts', async (original) => ({
  ...(await original()),
  threadsToAsk: (_space, _questions, threads = 1) => threads,
}));
vi.mock('node:worker_threads', async (original) => {
  const real = await original();
  return {
    ...real,
    Worker: class extends real.Worker {
      constructor(...args) {
        super(...args);
        seen.workers++;
      }
    },
    receiveMessageOnPort(port) {
      const pause = new Int32Array(new SharedArrayBuffer(4));
      for (let tries = 0; tries < 6000; tries++) {
        const sent = real.receiveMessageOnPort(port);
        if (sent) seen.results.push(sent.message[0]);
        if (sent || seen.results.length >= seen.awaited) return sent;
        Atomics.wait(pause, 0, 0, 10);
      }
      throw new Error('No worker has answered.');
    },
  };
});

const library = await readLibrary([sampleLibraryPath]);

it('an index is the same on one thread and on two', () => {
  const size = 50;
  const citations = library.citations.slice(0, size).map((some) => some.filter((at) => at < size));
  const references = citations.map((some) => some.slice(0, 1));
  const book = {
    statements: library.statements.slice(0, size),
    citations,
    references,
    ordered: true,
  };
  const alone = trainIndex(book, undefined, { threads: 1 });
  expect(seen.workers).toBe(0);
  seen.awaited = 20;
  const shared = trainIndex(book, undefined, { threads: 2 });
  expect(seen.workers).toBe(1);
  expect(seen.results.length).toBeGreaterThanOrEqual(20);
  expect(alone.trees.length).toBeGreaterThan(10);
  expect(shared.trees).toEqual(alone.trees);
});

it('the parts of a worker that dies are done by the caller', () => {
  seen.awaited = 0;
  const dying = 'export const prepare = () => () => process.exit()';
  const job = {
    prepare: (factor) => (part) => factor * part,
    module: () => `data:text/javascript,${dying}`,
    pack: (factor) => factor,
  };
  const added = vi.spyOn(Atomics, 'add');
  // The caller's first turn comes only after the worker has taken a part.
  added.mockImplementationOnce((next) => {
    while (Atomics.load(next, 0) === 0) Atomics.wait(next, 0, 0, 5);
    return Atomics.add(next, 0, 1);
  });
  expect(inParts(job, 3, { parts: 4, threads: 2 })).toEqual([0, 3, 6, 9]);
  added.mockRestore();
});

it('a team does each part once a round, whichever thread takes it', () => {
  const source = `export const prepare = ({ counts, helped }) => (part) => { counts[part]++; Atomics.add(helped, 0, 1); }`;
  const [counts, helped] = [sharedArray(Int32Array, 5), sharedArray(Int32Array, 1)];
  const job = {
    prepare: () => (part) => {
      // The caller's first part lasts until the worker has done one.
      while (Atomics.load(helped, 0) === 0) Atomics.wait(helped, 0, 0, 5);
      counts[part]++;
    },
    module: () => `data:text/javascript,${source}`,
  };
  const team = teamOf(job, { counts, helped }, { parts: 5, threads: 2 });
  for (let round = 1; round <= 200; round++) {
    team.round();
    expect([...counts]).toEqual(Array(5).fill(round));
  }
  team.release();
});

it('derivatives that are worked out in blocks are those of the whole table', () => {
  const rows = 9900;
  const table = { width: 2, values: uniformValues(2 * rows, 1, seededRandom('table')) };
  const labels = Uint8Array.from({ length: rows }, (_, row) => row % 11 === 0);
  const groupEnds = Array.from({ length: rows / 33 }, (_, group) => 33 * (group + 1));
  const objective = { weights: Float32Array.from(labels), groupEnds };
  const binned = binTable(table, labels);
  const value = [binned.edges[1][20], 0.5, binned.edges[0][30], -1, 2];
  const tree = { column: [1, -1, 0, -1, -1], value, above: [2, 0, 4, 0, 0] };
  const scores = Float64Array.from(labels, (_, row) => (row % 7) / 7);
  const found = derivativesOf(binned, { objective, start: scores }, { depth: 2, trees: 1 }).after(
    tree,
  );

  addTrees([tree], table, scores);
  const [gradients, hessians] = [new Float32Array(rows), new Float32Array(rows)];
  rankingLoss(objective.weights, groupEnds)(scores.map(Math.exp), gradients, hessians);
  const gap = (a, b) => Math.max(...a.map((x, row) => Math.abs(x - b[row])));
  expect(gap(found.gradients, gradients)).toBeLessThan(1e-6);
  expect(gap(found.hessians, hessians)).toBeLessThan(1e-6);
});

it('terms counted in batches are those counted at once, and a small library starts no thread', () => {
  const statements = [...library.statements, ...library.statements.toReversed()];
  const terms = statementTerms(statements);
  const before = seen.workers;
  expect(JSON.stringify(countViews({ statements }, 8))).toBe(
    JSON.stringify(eachView((view) => countTerms(terms.map((one) => one[view])))),
  );
  expect(seen.workers).toBe(before);
});

it('a bounded sample is evenly spaced over the library', () => {
  const all = Array.from({ length: 12 }, (_, at) => 10 * at);
  expect(sampleConjectures(all, 12)).toEqual(all);
  expect(sampleConjectures(all, 4)).toEqual([10, 40, 70, 100]);
});

it('a graph with statements taken out is that of the remaining citations', () => {
  const citations = [[2, 4], [0], [0, 1], [0, 1, 2], [1, 2, 3], [2]];
  const listed = (graph) => ({
    edges: [[...graph.from], [...graph.to]],
    lists: [...graph.timesCited.keys()].map((at) => [
      [...graphs.citersOf(graph, at)],
      [...graphs.premisesOf(graph, at)],
    ]),
  });
  const whole = graphs.graphOf(citations);
  for (const left of citations.keys()) {
    const others = citations.map((some, at) => some.filter((to) => to !== left && at !== left));
    const first = citations.slice(0, left).map((some) => some.filter((to) => to < left));
    expect(listed(graphs.without(whole, left))).toEqual(listed(graphs.graphOf(others)));
    expect(listed(graphs.amongFirst(whole, left))).toEqual(listed(graphs.graphOf(first)));
  }
});

it('sparse, dense and single values agree to the last digit', () => {
  const space = librarySpace(library);
  const everyone = [...library.statements.keys()];
  const few = scattered(everyone.length, everyone.filter((at) => at % 3).reverse(), Math.sin);
  const { graph } = space;
  for (const [sumAll, lists] of [
    [sums.sumOverCiters, graph.citers],
    [sums.sumOverPremises, graph.premises],
  ]) {
    const dense = [...sumAll(graph, few.slice())];
    expect([...sumAll(graph, few)]).toEqual(dense);
    expect(everyone.map(sums.sumOver(lists, few))).toEqual(dense);
  }
  const { one, all } = coverageIn(queryOf(space, knownConjecture(space, 40)), 'text');
  expect(everyone.map(one)).toEqual([...all()]);
});

it('a recycled array comes back as zeros, and any other keeps its numbers', () => {
  const kept = zeros(3).fill(1);
  recycling(() => void zeros(3).fill(2));
  expect(recycling(() => [...zeros(3)])).toEqual([0, 0, 0]);
  expect([...kept]).toEqual([1, 1, 1]);
});
