// Which environments are statements and proofs, where a document does not say.
/** Each kind, the short names that its environment often has, and its names in other languages. */
const provedKinds = {
  theorem: 'thm theo teo thrm mainthm maintheorem satz theoreme teorema stelling теорема 定理',
  lemma: 'lem lemm lmm lemme lema hilfssatz лемма 引理',
  proposition: 'prop propn proposicion proposizione proposicao предложение 命题',
  corollary: 'cor coro corol corollaire korollar folgerung corolario corollario следствие 推论',
  claim: 'clm',
  sublemma: '',
  scholium: '',
  property: '',
};

const otherKinds = {
  definition: 'def defn defi defin dfn definicion definizione definicao определение 定义',
  definitions: '',
  remark: 'rem rmk remk remarque bemerkung osservazione observacion замечание',
  remarks: '',
  example: 'exa exmp exemple beispiel ejemplo esempio exemplo пример',
  examples: '',
  exercise: 'exer exercice aufgabe ejercicio esercizio упражнение',
  conjecture: 'conj',
  axiom: '',
  postulate: '',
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

const plain = (environment: string): string =>
  environment
    .normalize('NFD')
    .replace(/\*$|\p{M}/gu, '')
    .toLowerCase();

export const usualKind = (environment: string): string | undefined =>
  usualKinds.get(plain(environment));

/** The kind that a name such as `introthm` suggests, unless it is that of a list or a frame. */
export function suggestedKind(environment: string): string | undefined {
  const name = plain(environment);
  if (/^rep(?!@)|list|enum|item|part|box$|frame|shade|bar$|eq|proof|case/.test(name))
    return undefined;
  const [word = ''] =
    /theorem|thm|lemma|corollary|proposition|definition|conjecture/.exec(name) ?? [];
  return usualKinds.get(word);
}

/** Whether a statement of this kind is normally followed by a proof. An unknown kind may be. */
export const awaitsProof = (kind: string): boolean => !Object.hasOwn(otherKinds, kind);

/** These are often quoted with no proof, but one that comes right after them is theirs. */
export const mayBeProved = (kind: string): boolean => kind === 'fact' || kind === 'observation';

/** The first kind that words such as "Proof of the main theorem" name. */
export function kindNamedIn(words: string): string | undefined {
  return words
    .toLowerCase()
    .match(/(?<![\\\p{L}])\p{L}+/gu)
    ?.find((word) => usualKinds.get(word) === word);
}

export const isProof = (environment: string): boolean =>
  /^(?:(?:ieee|my|sub|claim|inner|sketch|appendix|inline)?proof(?:of|sketch|claim|e|end)?|pf|prf|beweis|preuve)$/.test(
    plain(environment),
  );

/** The heading of a proof in the commoner languages, as a pattern. */
export const proofWord = String.raw`(?:Proof|PROOF|Beweis|Preuve|Demostraci[^\s.:]{2,6}|D(?:[eéi]|\\'\{?e\}?)mon?stra(?:tion|zione)|Доказательство|证明)(?![A-Za-z])`;

const namesProof = new RegExp(String.raw`(?<![\\\w])${proofWord}|\\proofname`);

export const saysProof = (code: string): boolean => namesProof.test(code);
