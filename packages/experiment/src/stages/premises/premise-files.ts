import type { ModelInfo } from '@mathlens/encoder';
import type {
  Library,
  PairScores,
  PairTask,
  PremiseRanks,
  StatementToken,
  Topic,
} from '@mathlens/premises';
import type { EpochRecord } from '@mathlens/premises/neural';
import type { LibraryInfo, PremiseEvaluation } from '@mathlens/report';
import { outputs } from '../../plan/outputs.ts';
import type { TaskContext } from '../../plan/task.ts';
import { filesIn, type StageFile } from '../files.ts';

export type Pairs = Omit<PairTask, keyof Library>;

/** All of a library but its citations, which are dealt out as pairs. */
export type LibraryTexts = Pick<Library, 'statements' | 'ordered' | 'references' | 'macros'>;

export interface PremiseFiles {
  library: StageFile<{ about: LibraryInfo } & LibraryTexts>;
  topics: StageFile<{ topics: (Topic | null)[] }>;
  tokens: StageFile<{ tokens: StatementToken[][] }>;
  pairs(setting: string): StageFile<Pairs>;
  scores(
    slug: string,
    run: string,
  ): StageFile<{
    scores: PairScores;
    curve?: EpochRecord[];
    pretraining?: EpochRecord[];
    encoder?: ModelInfo;
  }>;
  ranks(
    slug: string,
  ): StageFile<{ dev?: PremiseRanks[]; test: PremiseRanks[]; encoder?: ModelInfo }>;
  evaluation(slug: string): StageFile<PremiseEvaluation>;
}

export function premiseFiles({ out }: TaskContext): PremiseFiles {
  const file = filesIn(out, { indent: 0 });
  return {
    library: file(outputs.library, 'statements'),
    topics: file(outputs.topics, 'topics'),
    tokens: file(outputs.statementTokens, 'statement-tokens'),
    pairs: (setting) => file(outputs.pairs(setting), 'pairs'),
    scores: (slug, run) => file(outputs.scores(slug, run), 'pair-scores'),
    ranks: (slug) => file(outputs.ranks(slug), 'premise-ranks'),
    evaluation: (slug) => file(outputs.evaluation(slug), 'premise-evaluation'),
  };
}
