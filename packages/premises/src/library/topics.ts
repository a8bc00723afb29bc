import type { LabelledPair, PairTask } from './task.ts';

/** The topics of the STAR paper's transfer experiment. */
export const topics = ['Abstract Algebra', 'Topology', 'Set Theory'] as const;
export type Topic = (typeof topics)[number];

export function isTopic(category: string | undefined): category is Topic {
  return topics.some((topic) => topic === category);
}

/**
 * An approximation of the paper's topic splits, which were never published: the rows whose
 * conjecture has the topic. Dev follows the training topic, so that nothing is tuned on the other.
 * Without a test topic, the test rows of all topics are kept.
 */
export function topicTask<Task extends Pick<PairTask, 'train' | 'dev' | 'test'>>(
  task: Task,
  topicOf: readonly (Topic | null)[],
  transfer: { train: Topic; test?: Topic },
): Task {
  const within = (pairs: readonly LabelledPair[], topic?: Topic): LabelledPair[] =>
    pairs.filter(({ conjecture }) => (topic ? topicOf[conjecture] === topic : topicOf[conjecture]));
  return {
    ...task,
    train: within(task.train, transfer.train),
    dev: within(task.dev, transfer.train),
    test: within(task.test, transfer.test),
  };
}
