// Published figures, to set ours beside.
import type { Topic } from '@mathlens/premises';

function bySetting(random: number[], similar: number[] = []): Record<string, number | undefined> {
  return Object.fromEntries(
    [1, 2, 5, 10].flatMap((count, at) => [
      [`random-${count}`, random[at]],
      [`similar-${count}`, similar[at]],
    ]),
  );
}

/** The test F1 that Ferreira and Freitas (2021) give for PS-ProofWiki, in their Tables 2, 3, 5 and 6. */
export const publishedF1 = {
  STAR: bySetting([0.882, 0.829, 0.765, 0.684], [0.793, 0.707, 0.626, 0.528]),
  'Single attention': bySetting([0.631, 0.514, 0.461, 0.406], [0.538, 0.54, 0.379, 0.286]),
  BERT: bySetting([0.877]),
  MathSum: bySetting([0.459]),
};

/** By the topic trained on, then the topic tested on. */
export const publishedTransfer: Record<string, Record<Topic, Record<Topic, number>>> = {
  STAR: {
    'Abstract Algebra': { 'Abstract Algebra': 0.862, Topology: 0.595, 'Set Theory': 0.662 },
    Topology: { 'Abstract Algebra': 0.654, Topology: 0.752, 'Set Theory': 0.673 },
    'Set Theory': { 'Abstract Algebra': 0.644, Topology: 0.535, 'Set Theory': 0.787 },
  },
  'Single attention': {
    'Abstract Algebra': { 'Abstract Algebra': 0.629, Topology: 0.57, 'Set Theory': 0.627 },
    Topology: { 'Abstract Algebra': 0.649, Topology: 0.722, 'Set Theory': 0.628 },
    'Set Theory': { 'Abstract Algebra': 0.625, Topology: 0.578, 'Set Theory': 0.613 },
  },
};

/** The jointly trained BERT of Welleck et al. (2021) on Stacks, quoted at second hand. It uses no order. */
export const publishedStacks = { map: 0.283, pooledRecallAt10: 0.391 };
