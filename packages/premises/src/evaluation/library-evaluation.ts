// How far an author can trust the ranker on a library: its scores on held-out statements, beside
// those of methods that need no training.
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { conjecturesOf, type Library } from '../library/task.ts';
import type { Method } from '../names.ts';
import { baselineScores } from '../ranker/baselines.ts';
import { rankerScores, trainRanker } from '../ranker/ranker.ts';
import type { ThreadOptions } from '../ranker/threads/threads.ts';
import { rankingEstimates, type RankingEstimates } from './evaluation.ts';
import { holdOutDrawn, holdOutLatest } from './hold-out.ts';
import { bootstrap, rankingMetrics, ranksOf, type Estimate } from './metrics.ts';

export interface MethodEvaluation {
  method: Method;
  all: RankingEstimates;
  /** With only the premises that nothing had cited yet counted as true. Null if there is none. */
  neverCited: RankingEstimates | null;
  /** How much higher the ranker scores, with paired intervals. The ranker's own entry has none. */
  rankerMargin?: Record<'map' | 'recallAt10', Estimate>;
}

export interface LibraryEvaluation {
  statements: number;
  /** The latest statements of an ordered library, or else a random draw. */
  split: 'latest' | 'random';
  heldOut: number;
  /** How many statements with premises the ranker was trained on. */
  trainedOn: number;
  /** How many premises of held-out statements stand after them. No method is asked for these. */
  laterPremises: number;
  methods: MethodEvaluation[];
  /** For each question: its premises, and the rank that each method gave them, from 1. */
  questions: { id: string; premises: string[]; ranks: Partial<Record<Method, number[]>> }[];
}

export interface EvaluationOptions extends ThreadOptions {
  /** The share of the statements to hold out. By default 0.15. */
  holdOut?: number;
  progress?: Progress;
}

const fewestQuestions = 5;

function marginOf(ours: number[][], theirs: number[][]): MethodEvaluation['rankerMargin'] {
  const units = ours.map((ranks, at) => {
    const [one, other] = [rankingMetrics(ranks), rankingMetrics(theirs[at]!)];
    return [one.map - other.map, one.recallAt10 - other.recallAt10];
  });
  return bootstrap(units, ([map, recall]) => ({
    map: map! / units.length,
    recallAt10: recall! / units.length,
  }));
}

export function evaluateLibrary(
  library: Library,
  { holdOut = 0.15, progress, threads }: EvaluationOptions = {},
): LibraryEvaluation {
  const { statements, ordered } = library;
  if (!(holdOut > 0 && holdOut < 1))
    throw new InputError(`The share to hold out is ${holdOut}. Give one between 0 and 1.`);
  const heldOut = Math.min(statements.length - 1, Math.round(holdOut * statements.length));
  const { training, questions, laterPremises } = (ordered ? holdOutLatest : holdOutDrawn)(
    library,
    heldOut,
    threads,
  );
  if (questions.length < fewestQuestions) {
    throw new InputError(
      `An evaluation needs at least ${fewestQuestions} held-out statements with ${ordered ? 'earlier ' : ''}premises, and the ${heldOut} that were held out have ${questions.length}. Hold out a larger share, or list more premises.`,
    );
  }

  const ranker = trainRanker(training, progress, { threads });
  const names: Method[] = ordered ? ['ranker', 'bm25', 'preceding'] : ['ranker', 'bm25'];
  const answers = questions.map(({ self, premises, ask }, done) => {
    const asked = ask();
    const ranks = names.map((name) => {
      const scores = name === 'ranker' ? rankerScores(ranker, asked) : baselineScores(name, asked);
      return ranksOf(scores, self, premises);
    });
    progress?.('Asking for the held-out statements', done + 1, questions.length);
    return { ranks, isNew: premises.map((premise) => !asked.space.graph.timesCited[premise]) };
  });

  const ranksBy = (method: number): number[][] => answers.map(({ ranks }) => ranks[method]!);
  const methods = names.map((method, at): MethodEvaluation => {
    const neverCited = ranksBy(at)
      .map((ranks, question) => ranks.filter((_, premise) => answers[question]!.isNew[premise]))
      .filter((ranks) => ranks.length > 0);
    return {
      method,
      all: rankingEstimates(ranksBy(at)),
      neverCited: neverCited.length ? rankingEstimates(neverCited) : null,
      rankerMargin: method === 'ranker' ? undefined : marginOf(ranksBy(0), ranksBy(at)),
    };
  });
  return {
    statements: statements.length,
    split: ordered ? 'latest' : 'random',
    heldOut,
    trainedOn: conjecturesOf(training.citations).length,
    laterPremises,
    methods,
    questions: questions.map(({ self, premises }, question) => ({
      id: statements[self]!.id,
      premises: premises.map((premise) => statements[premise]!.id),
      ranks: Object.fromEntries(names.map((name, at) => [name, answers[question]!.ranks[at]])),
    })),
  };
}
