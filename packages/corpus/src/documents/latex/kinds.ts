// Which environments are statements and proofs, where a document does not say.
/** Each kind, and the short names that its environment often has. */
const provedKinds = {
  theorem: 'thm theo teo thrm mainthm maintheorem satz',
  lemma: 'lem lemm lmm',
  proposition: 'prop propn',
  corollary: 'cor coro corol',
  claim: 'clm',
  sublemma: '',
  scholium: '',
};

const otherKinds = {
  definition: 'def defn defi dfn',
  definitions: '',
  remark: 'rem rmk remk',
  remarks: '',
  example: 'exa exmp',
  examples: '',
  exercise: 'exer',
  conjecture: 'conj',
  axiom: '',
  assumption: '',
  hypothesis: '',
  observation: 'obs',
  fact: '',
  notation: '',
  convention: '',
  construction: '',
  situation: '',
  problem: '',
  question: '',
};

const usualKinds = new Map(
  Object.entries({ ...provedKinds, ...otherKinds }).flatMap(([kind, names]) =>
    `${kind} ${names}`
      .trim()
      .split(' ')
      .map((name) => [name, kind] as const),
  ),
);

const plain = (environment: string): string => environment.replace(/\*$/, '').toLowerCase();

export const usualKind = (environment: string): string | undefined =>
  usualKinds.get(plain(environment));

/** Whether a statement of this kind is normally followed by a proof. An unknown kind may be. */
export const awaitsProof = (kind: string): boolean => !Object.hasOwn(otherKinds, kind);

/** The first kind that words such as "Proof of the main theorem" name. */
export function kindNamedIn(words: string): string | undefined {
  return words
    .toLowerCase()
    .match(/(?<![\\\p{L}])\p{L}+/gu)
    ?.find((word) => usualKinds.get(word) === word);
}

export const isProof = (environment: string): boolean =>
  /^(?:(?:ieee|my|sub|claim|inner|sketch)?proof(?:of|sketch|claim)?|pf|prf|beweis|preuve)$/.test(
    plain(environment),
  );
