// Removes a probe's subspace from a model's best layer, and measures what that does to its loss.
import { inBatches } from '@mathlens/compute/packing';
import { fromHalf } from '@mathlens/core/safetensors';
import type { TokenTree } from '@mathlens/corpus';
import { embed, openCheckpoint, type Checkpoint, type ModelSource } from '@mathlens/encoder';
import {
  maskStride,
  openLanguageModel,
  type Edit,
  type FormulaLosses,
} from '@mathlens/encoder/language-model';
import { NoHead } from '@mathlens/encoder/model';
import { trainProbes, type Example, type Probe, type Scores, type Splits } from '@mathlens/probe';
import {
  erased,
  erasureSubspaces,
  lossEffects,
  meanState,
  secondMoment,
  type Subspace,
  type Subspaces,
} from '@mathlens/probe/erasure';
import type { Subject } from '../studies/study.ts';
import type { Erasure, KindLosses, NoErasure, Removal } from './findings.ts';
import { kindsOf, tokenKinds } from './token-kinds.ts';

const draws = 5;
/** A probe gains almost nothing above this rank, and one of full rank would remove the whole state. */
const largestDefaultRank = 64;
/** Enough pieces for the states' covariance. */
const piecesPerDimension = 24;
/** Only so many formulas have a second float32 copy at once. */
const formulasPerEdit = 2000;

async function obstacleOf(
  checkpoint: Checkpoint,
  rank: true | number,
): Promise<string | undefined> {
  const { name, config } = checkpoint;
  if (rank !== true && rank >= config.width)
    return `${name} has ${config.width} dimensions, so a subspace to erase needs a rank below that, not ${rank}.`;
  try {
    await openLanguageModel(checkpoint);
  } catch (error) {
    if (!(error instanceof NoHead)) throw error;
    return `${error.message} Erasure measures that head's loss.`;
  }
}

/** Why erasure cannot run on a model, if it cannot. */
export const erasureObstacle = async (
  source: ModelSource,
  rank: true | number,
): Promise<string | undefined> => obstacleOf(await openCheckpoint(source), rank);

async function bySplit<T>(make: (split: keyof Splits) => Promise<T[]>): Promise<Splits<T>> {
  return { train: await make('train'), dev: await make('dev'), test: await make('test') };
}

/** The loss is that of a single reading, so with repeated input the stored vectors are not its own. */
async function examplesOf(subject: Subject, checkpoint: Checkpoint): Promise<Splits> {
  if (!subject.source.repeated) return subject.examples();
  const { layer, trees, engine } = subject;
  const formulas = await subject.formulas();
  const options = { ...engine, layers: [layer], unreadable: 'skip' as const, onWarning() {} };
  return bySplit(async (split) => {
    const vectors = (await embed(checkpoint, formulas[split], options))[layer]!;
    const all = trees[split].map(({ heads }, at) => ({ heads, vectors: vectors[at]! }));
    return all.filter((example) => example.vectors.length > 0);
  });
}

/** An edit is affine, so to make it on a token's vector is the same as to make it on its pieces. */
async function edited(examples: readonly Example[], edit: Edit): Promise<Example[]> {
  const changed: Float32Array[] = [];
  for (const batch of inBatches(examples, formulasPerEdit)) {
    const states = batch.map(({ vectors }) =>
      vectors instanceof Uint16Array ? fromHalf(vectors) : vectors,
    );
    changed.push(...(await edit(states)));
  }
  return examples.map(({ heads }, at) => ({ heads, vectors: changed[at]! }));
}

/** The losses come in the order: nothing, the probe, the random draws, the matched draws. */
function lossesByKind(found: (FormulaLosses | null)[], trees: readonly TokenTree[]): KindLosses[] {
  const kinds = trees.map(kindsOf);
  return (['all', ...tokenKinds] as const).flatMap((kind) => {
    const formulas = found.flatMap((one, at) => {
      const pieces = [...(one?.tokens.entries() ?? [])]
        .filter(([, token]) => kind === 'all' || kind === (kinds[at]![token] ?? 'other'))
        .map(([piece]) => piece);
      if (pieces.length === 0) return [];
      const sums = one!.losses.map((losses) => pieces.reduce((sum, at) => sum + losses[at]!, 0));
      return [{ pieces: pieces.length, sums }];
    });
    if (formulas.length === 0) return [];
    const [nothing, probe, ...controls] = formulas[0]!.sums.map((_, edit) =>
      formulas.map(({ sums }) => sums[edit]!),
    );
    const pieces = formulas.map((formula) => formula.pieces);
    const effects = lossEffects(pieces, {
      nothing: nothing!,
      probe: probe!,
      random: controls.slice(0, draws),
      matched: controls.slice(draws),
    });
    return [{ kind, formulas: formulas.length, pieces: pieces.reduce((a, b) => a + b), effects }];
  });
}

function emptySubspaces(): Subspaces {
  const empty = { read: new Float32Array(), write: new Float32Array(), variance: 0, overlap: 0 };
  const each = new Array<Subspace>(draws).fill(empty);
  return { probe: empty, random: each, matched: each };
}

export async function measureErasure(
  subject: Subject,
  asked: true | number,
): Promise<Erasure | NoErasure> {
  const { layer, engine, source } = subject;
  const checkpoint = await openCheckpoint({ ...source, repeated: false });
  const obstacle = await obstacleOf(checkpoint, asked);
  if (obstacle) return { obstacle };
  const { width, blocks } = checkpoint.config;
  const model = await openLanguageModel(checkpoint, engine);
  const formulas = await subject.formulas();
  const examples = await examplesOf(subject, checkpoint);

  const training = subject.training();
  const usual = Math.min(training.settings!.rank!, largestDefaultRank, Math.ceil(width / 2));
  const rank = asked === true ? usual : asked;
  async function train(on: Splits): Promise<{ probe: Probe; scores: Scores }> {
    const settings = { ...training.settings, rank: rank || usual };
    const { probe, run } = (await trainProbes(on, { ...training, settings, fullRank: true }))[0]!;
    return { probe, scores: { uuas: run.test.uuas, dspr: run.test.dspr } };
  }
  const { probe, scores } = await train(examples);

  const trainStates = await model.states(formulas.train, layer, piecesPerDimension * width);
  const testStates = await model.states(formulas.test, layer, piecesPerDimension * width);
  const mean = meanState(trainStates, width);
  const moments = {
    train: await secondMoment(trainStates, mean, engine),
    test: await secondMoment(testStates, mean, engine),
    trainStates: trainStates.reduce((sum, { length }) => sum + length, 0) / width,
  };
  const subspaces =
    rank > 0
      ? erasureSubspaces(probe, moments, { draws, seed: subject.seeds[0]! })
      : emptySubspaces();
  const erasing =
    (subspace: Subspace): Edit =>
    (states) =>
      erased(states, { ...subspace, mean }, engine);

  async function removalOf(each: Subspace[]): Promise<Removal> {
    const average = (share: 'variance' | 'overlap'): number =>
      each.reduce((sum, subspace) => sum + subspace[share], 0) / each.length;
    const left = await bySplit((split) => edited(examples[split], erasing(each[0]!)));
    const retrained = (await train(left)).scores;
    return { variance: average('variance'), overlap: average('overlap'), retrained };
  }
  const removals = {
    nothing: { variance: 0, overlap: 0, retrained: scores },
    probe: await removalOf([subspaces.probe]),
    random: await removalOf(subspaces.random),
    matched: await removalOf(subspaces.matched),
  };

  const edits: Edit[] = [
    async (states) => states,
    ...[subspaces.probe, ...subspaces.random, ...subspaces.matched].map(erasing),
  ];
  const losses = await model.losses(formulas.test, layer, edits, subject.progress('Erasing in'));
  return {
    predicts: model.predicts,
    ...(model.predicts === 'masked' && { maskStride }),
    rank,
    blocksAfter: blocks - layer,
    ...(source.repeated && { readOnce: true as const }),
    removals,
    kinds: lossesByKind(losses, subject.trees.test),
  };
}
