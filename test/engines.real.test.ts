import { diagnoseEngines } from '@mathlens/compute/doctor';
import { embed, loadLayer, openCheckpoint, storeEmbeddings } from '@mathlens/encoder';
import { siameseModel, trainPairModel } from '@mathlens/premises/neural';
import { trainProbes } from '@mathlens/probe';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { fromHalf } from '../packages/core/src/safetensors.ts';
import { settings, task, tokens } from '../packages/premises/test/planted.ts';
import { splits } from '../packages/probe/test/planted.ts';
import { fixture, scratchFolder } from './scratch.ts';

const near = (values, digits) => [...values].map((value) => expect.closeTo(value, digits));
const others = (await diagnoseEngines()).filter(({ engine }) => engine !== 'onnx-cpu');

describe.for(others)('$engine gives what onnx-cpu gives', ({ engine, works, detail }) => {
  const onBoth = async (work) => [await work({ engine }), await work({ engine: 'onnx-cpu' })];
  beforeEach(({ skip }) => {
    skip(!works, detail);
    vi.stubEnv('MATHLENS_CACHE', scratchFolder());
  });

  test('in embedding, and stores it apart', async () => {
    const checkpoint = await openCheckpoint({ folder: fixture('tiny-bert') });
    const formulas = [
      ['a', '+', 'b'],
      ['A', '\\cup', 'B', '=', 'C'],
    ];
    const [found, expected] = await onBoth((options) => embed(checkpoint, formulas, options));
    expect([...found[2][1]]).toEqual(near(expected[2][1], 4));
    const [theirs, ours] = await onBoth((options) =>
      storeEmbeddings(checkpoint, formulas, options),
    );
    expect(theirs.parts[0].key).not.toBe(ours.parts[0].key);
    expect([...fromHalf((await loadLayer(theirs, 2))[1])]).toEqual(near(expected[2][1], 2));
  });

  // Much longer, and rounding decides in which epoch the reference protocol cuts its rate.
  test.for([
    { solver: 'fast', maxEpochs: 20 },
    { solver: 'reference', learningRate: 0.02, maxEpochs: 6 },
  ])('in a probe by the $solver solver', async (solver) => {
    const data = splits();
    const [[found], [expected]] = await onBoth((options) =>
      trainProbes(data, { ...options, settings: { ...solver, rank: 24 } }),
    );
    expect(expected.run.test.uuas).toBeGreaterThan(0.7);
    expect(found.run.devLosses).toEqual(near(expected.run.devLosses, 2));
    expect(Object.values(found.run.test)).toEqual(near(Object.values(expected.run.test), 2));
  });

  test('in pretraining and training STAR', async () => {
    const pretraining = { contrast: 0.25, pretrainEpochs: 6, pretrainRate: 0.02 };
    const own = { ...settings, ...pretraining, epochs: 2, learningRate: 0.002 };
    const [found, expected] = await onBoth((options) =>
      trainPairModel(
        siameseModel('star', { tokens, train: task.train }, own, options),
        task,
        own,
        options,
      ),
    );
    const losses = ({ pretraining, curve }) => [...pretraining, ...curve].map(({ loss }) => loss);
    const answers = ({ scores }) => scores.test.map((score) => score > 0);
    expect(expected.curve.at(-1).devF1).toBeGreaterThan(0.95);
    expect(losses(found)).toEqual(near(losses(expected), 2));
    expect(answers(found)).toEqual(answers(expected));
  });
});
