import { seededRandom, type Random } from '@mathlens/core/random';
import { tokenizeStatement } from '@mathlens/premises';
import { readPsProofWiki, type LabelledPair } from '@mathlens/premises/data';
import {
  siameseModel,
  siameseSizes,
  type PairModel,
  type SiameseSettings,
} from '@mathlens/premises/neural';
import { balancedEpoch } from '../../packages/premises/src/neural/sampling.ts';
import { statementEncoder, streamsOf } from '../../packages/premises/src/neural/streams.ts';
import type { StatementToken } from '../../packages/premises/src/library/tokens.ts';
import { writeShared } from './data.ts';
import { inTurns, ours, peer, printTable, times, type Bench } from './measure.ts';

interface Epoch {
  model: PairModel;
  tokens: StatementToken[][];
  pairs: LabelledPair[];
  random: Random;
  settings: SiameseSettings;
}

/** One epoch of compact STAR on PS-ProofWiki, with one random negative for each premise. */
export async function starEpoch(): Promise<Epoch> {
  const { statements, train } = await readPsProofWiki({ negatives: 'random', count: 1 });
  const tokens = statements.map(({ text }) => tokenizeStatement(text));
  const [settings, random] = [siameseSizes.compact, seededRandom('bench')];
  const model = siameseModel('star', { tokens, train }, settings);
  return { model, tokens, pairs: balancedEpoch(train, true, random), random, settings };
}

export async function benchStar({ folder, rounds }: Bench): Promise<void> {
  const { model, tokens, pairs, random, settings } = await starEpoch();
  const vocabularies = model.vocabularies as string[][];
  writeShared(folder, 'star', {
    settings,
    vocabulary: vocabularies.map(({ length }) => length),
    statements: tokens.map(statementEncoder(streamsOf.star, vocabularies, settings.maxTokens)),
    pairs,
    batchSizes: Array.from(model.batches(pairs, random), (batch) => batch.pairs),
  });
  const { mathlens, batched } = inTurns(rounds, {
    mathlens: () => ours('star', {}),
    batched: () => peer('star', { folder, way: 'batched' }),
  });
  const published = peer('star', { folder, way: 'published' });
  const rows = Object.entries({
    mathlens,
    'PyTorch, our batching': batched,
    'PyTorch, pair by pair (one run)': published,
  });
  printTable(
    `An epoch of compact STAR, ${pairs.length} pairs`,
    ['', 'Seconds', 'Against ours', 'Peak MB'],
    rows.map(([name, { seconds, megabytes }]) => [
      name,
      seconds.toFixed(1),
      times(seconds, mathlens.seconds),
      megabytes,
    ]),
  );
}
