// What differs between two runs besides their models. Paths, titles and names do not count.
import { isDeepStrictEqual } from 'node:util';
import type { PremiseResults } from './premise-results.ts';
import type { ProbingResults, Results } from './results.ts';

export interface RunDifferences {
  /** In the data or in how it is given to the models, so that the figures measure other things. */
  data: string[];
  /** In how the figures were computed. */
  method: string[];
  /** Whether the figures can be paired. */
  sameTestSet: { probing: boolean; premises: boolean };
}

type Pair<T> = readonly [base: T, next: T];

/** A sentence with both values, if they differ. */
function differing<T>(what: string, pair: Pair<T>, read: (side: T) => string): string[] {
  const [before, after] = pair.map(read);
  return before === after ? [] : [`${what} differ: ${before} in the base, and ${after} now.`];
}

const same = <T>([base, next]: Pair<T>, read: (side: T) => unknown): boolean =>
  isDeepStrictEqual(read(base), read(next));

function samplingOf({ sample: { sizes, settings } }: ProbingResults): string {
  const { minTokens, maxTokens, seed } = settings;
  return `${sizes.train}, ${sizes.dev} and ${sizes.test} formulas of ${minTokens} to ${maxTokens} tokens with seed ${seed}`;
}

/** Results of the first release have no digests, so their files and settings must be the same. */
function formulaDifferences(pair: Pair<ProbingResults>): string[] {
  const sameFiles = same(pair, ({ corpus }) => corpus.sha256);
  const sameFormulas = pair.every(({ sample }) => sample.digests)
    ? same(pair, ({ sample }) => sample.digests!.formulas)
    : sameFiles && same(pair, samplingOf);
  if (sameFormulas) return [];
  if (!sameFiles) return ['The formulas differ: they come from other files.'];
  if (!same(pair, samplingOf)) return differing('The formulas', pair, samplingOf);
  return [
    'The formulas differ, though the files are the same: their format, their macros or the parser has changed.',
  ];
}

function probingDifferences(pair: Pair<ProbingResults>): Omit<RunDifferences, 'sameTestSet'> {
  const formulas = formulaDifferences(pair);
  // Without digests, the chain's score shows a change in the trees.
  const sameTrees = pair.every(({ sample }) => sample.digests)
    ? same(pair, ({ sample }) => sample.digests!.trees)
    : same(pair, ({ chain }) => chain.test.uuas);
  const otherTrees = formulas.length === 0 && !sameTrees;
  return {
    data: [
      ...formulas,
      ...differing('The forms of input', pair, ({ input }) => input ?? 'spaced'),
      ...differing(
        "The ways of pooling a token's pieces",
        pair,
        ({ pooling }) => pooling ?? 'mean',
      ),
    ],
    method: [
      ...(otherTrees ? ['The parser gives some of the formulas other trees.'] : []),
      ...(same(pair, ({ probe, seeds }) => [probe, seeds])
        ? []
        : ["The probe's settings or seeds differ."]),
    ],
  };
}

/** The keys of a model's entry that change the text that it is given. */
function readingDifferences(pair: Pair<Results>, nameOf: (name: string) => string): string[] {
  type Entry = { name: string; markers?: string[]; lowercase?: boolean };
  const [before, after] = pair.map(
    ({ experiment }) => (experiment as { models?: Entry[] } | undefined)?.models ?? [],
  ) as [Entry[], Entry[]];
  return before.flatMap((entry) => {
    const name = nameOf(entry.name);
    const partner = after.find((other) => nameOf(other.name) === name);
    if (!partner) return [];
    return (['markers', 'lowercase'] as const).flatMap((key) =>
      differing(
        `The settings of ${key} for ${name}`,
        [entry, partner],
        (side) => JSON.stringify(side[key]) ?? 'none',
      ),
    );
  });
}

/** The arithmetic of each model that ran, by the model's name. */
function arithmeticsOf({ probing, premises }: Results): [name: string, arithmetic: string][] {
  const probed = (probing?.models ?? []).map(({ model }) => ({ name: model.name, encoder: model }));
  return [...probed, ...(premises?.models ?? [])].flatMap(({ name, encoder }) =>
    encoder && encoder.origin !== 'activations' ? [[name, encoder.arithmetic ?? 'float32']] : [],
  );
}

function arithmeticDifferences(pair: Pair<Results>, nameOf: (name: string) => string): string[] {
  const [before, after] = pair.map(
    (results) => new Map(arithmeticsOf(results).map(([name, used]) => [nameOf(name), used])),
  ) as [Map<string, string>, Map<string, string>];
  return [...before.keys()]
    .filter((name) => after.has(name))
    .flatMap((name) =>
      differing(`The kinds of arithmetic for ${name}`, [before, after], (side) => side.get(name)!),
    );
}

function libraryDifferences(pair: Pair<PremiseResults>): string[] {
  const hashed = pair.every(({ library }) => library.sha256);
  if (!same(pair, ({ library }) => (hashed ? library.sha256 : library.dataset)))
    return ['The libraries of statements differ.'];
  // PS-ProofWiki brings its own splits.
  if (pair[0].library.dataset === 'ps-proofwiki') return [];
  return differing("The library's splits", pair, ({ seed }) => `seed ${seed}`);
}

/** `nameOf` gives the name by which a model is matched with one of the other run. */
export function runDifferences(
  base: Results,
  next: Results,
  nameOf: (name: string) => string,
): RunDifferences {
  const probing = base.probing && next.probing && ([base.probing, next.probing] as const);
  const { data = [], method = [] } = probing ? probingDifferences(probing) : {};
  const library =
    base.premises && next.premises ? libraryDifferences([base.premises, next.premises]) : [];
  return {
    data: [...data, ...readingDifferences([base, next], nameOf), ...library],
    method: [
      ...method,
      ...arithmeticDifferences([base, next], nameOf),
      ...differing('The engines', [base, next], ({ engine }) => engine ?? 'onnx-cpu'),
    ],
    sameTestSet: {
      probing: probing !== undefined && same(probing, ({ sample }) => sample.digests?.test),
      premises: library.length === 0,
    },
  };
}
