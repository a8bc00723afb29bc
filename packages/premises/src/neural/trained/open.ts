// Opens the file of a trained model, to score pairs of any texts.
import type { EngineOptions } from '@mathlens/compute';
import { tokenizationVersion } from '../../library/tokens.ts';
import { compileClassifier } from '../siamese-scorer.ts';
import { readSiamese } from './model-file.ts';
import { textEncoder } from './text-encoder.ts';
import { coverageNotices, type PairScore, type TrainedModel } from './trained-model.ts';

function pairScore(
  logOdds: number,
  threshold: number | null,
  coverage: PairScore['coverage'],
): PairScore {
  return {
    logOdds,
    probability: 1 / (1 + Math.exp(-logOdds)),
    isPremise: threshold === null ? null : logOdds >= threshold,
    threshold,
    coverage,
    notices: [
      ...coverageNotices('conjecture', coverage.conjecture),
      ...coverageNotices('premise', coverage.premise),
    ],
  };
}

const tokenizationNotice = (path: string): string =>
  `Warning: ${path} is from an earlier release, which split a few formulas into other tokens, such as \\xymatrix@L and cos without a backslash. A text with one of those scores differently now. To be rid of this, train the model again.`;

/** Opens `models/MODEL/SETTING.safetensors` of an experiment's results. It needs no other file. */
export async function openPairModel(
  path: string,
  options: EngineOptions = {},
): Promise<TrainedModel> {
  const stored = await readSiamese(path);
  const { kind, architecture, weights, threshold = null, tokenization } = stored;
  const encoder = textEncoder(stored, options);
  const classifier = await compileClassifier(architecture, options);
  return {
    kind,
    notices: tokenization < tokenizationVersion ? [tokenizationNotice(path)] : [],
    async score(pairs) {
      const texts = pairs.flatMap(({ conjecture, premise }) => [conjecture, premise]);
      const encoded = await encoder.encode(texts);
      const sides = pairs.map(({ conjecture, premise }) => ({
        conjecture: encoded.get(conjecture)!,
        premise: encoded.get(premise)!,
      }));
      const logOdds = await classifier.logOdds(
        weights,
        sides.map(({ conjecture, premise }) => [conjecture.vector, premise.vector]),
      );
      return sides.map(({ conjecture, premise }, at) =>
        pairScore(logOdds[at]!, threshold, {
          conjecture: { ...conjecture.coverage },
          premise: { ...premise.coverage },
        }),
      );
    },
    async release() {
      await encoder.release();
      await classifier.release();
    },
  };
}
