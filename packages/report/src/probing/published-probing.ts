// The test scores that Reusch and Lehner (2022) give for ARQMath, in their Tables 2 to 6 and Figure 4.
import type { Metric, ModelResult, ProbingResults } from '../results/results.ts';

export interface PublishedModel extends Record<Metric, number> {
  /** The scores of our layers 1 to N. The paper calls the first block of these models layer 0. */
  curves?: Record<Metric, number[]>;
}

const thousandths = (values: string): number[] =>
  values.split(' ').map((value) => Number(value) / 1000);

const published: Record<string, PublishedModel> = {
  'albert/albert-base-v2': {
    dspr: 0.631,
    uuas: 0.477,
    curves: {
      dspr: thousandths('619.2 629.0 627.9 631.2 631.0 629.1 625.5 622.1 616.8 611.5 602.8 591.9'),
      uuas: thousandths('462.0 472.7 474.6 477.1 474.2 474.7 469.9 465.2 456.3 447.0 434.3 414.4'),
    },
  },
  'AnReu/math_albert': { dspr: 0.68, uuas: 0.513 },
  'google-bert/bert-base-cased': {
    dspr: 0.713,
    uuas: 0.532,
    curves: {
      dspr: thousandths('652.5 675.9 685.1 694.9 700.8 708.2 710.6 713.4 712.1 707.9 696.5 675.9'),
      uuas: thousandths('458.5 494.7 510.9 517.8 521.6 531.5 532.3 532.1 528.3 522.1 503.2 477.9'),
    },
  },
  'allenai/scibert_scivocab_cased': { dspr: 0.727, uuas: 0.545 },
  'AnReu/math_pretrained_bert': { dspr: 0.815, uuas: 0.7 },
  'tbs17/MathBERT': { dspr: 0.718, uuas: 0.55 },
  'tbs17/MathBERT-custom': { dspr: 0.686, uuas: 0.53 },
  'FacebookAI/roberta-base': {
    dspr: 0.703,
    uuas: 0.526,
    curves: {
      dspr: thousandths('606.6 656.1 669.1 684.0 693.0 702.5 698.6 693.7 688.1 684.3 667.7 653.8'),
      uuas: thousandths('445.6 482.5 498.8 518.7 522.4 525.5 517.2 508.8 510.6 509.1 489.9 471.3'),
    },
  },
  'FacebookAI/roberta-large': { dspr: 0.706, uuas: 0.536 },
  'AnReu/math_pretrained_roberta': { dspr: 0.746, uuas: 0.576 },
  'shauryr/arqmath-roberta-base': { dspr: 0.715, uuas: 0.541 },
  'uf-aice-lab/math-roberta': { dspr: 0.711, uuas: 0.547 },
  'witiko/mathberta': { dspr: 0.752, uuas: 0.574 },
};

export function publishedFor({
  id,
  origin,
  step,
}: ModelResult['model']): PublishedModel | undefined {
  return origin === 'hub' && step === undefined && id && Object.hasOwn(published, id)
    ? published[id]
    : undefined;
}

/** Whether a run's formulas are from the paper's own corpus, as their title says. */
export const isOnArqmath = ({ corpus }: ProbingResults): boolean =>
  corpus.title.includes('ARQMath');
