// The rules by which statements and premises are taken from LaTeX.
export interface Rules {
  /** The kinds of statements to keep. Without this, all are kept. */
  kinds?: readonly string[];
  exclude?: readonly string[];
  /** Only these kinds have premises, and only from their first proof. */
  firstProofOf?: readonly string[];
  /** References to labels with one of these words between hyphens do not count. */
  ignoredWords?: readonly string[];
  /** A statement's title is its id. */
  titledById?: boolean;
}

export const presets = {
  /** Welleck et al. (2021), for the Stacks project. */
  naturalproofs: {
    kinds: ['theorem', 'lemma', 'proposition', 'definition', 'remark', 'remarks'],
    exclude: ['coding.tex'],
    firstProofOf: ['theorem', 'lemma', 'proposition'],
    ignoredWords: ['section', 'subsection', 'equation', 'item', 'example', 'exercise', 'situation'],
    titledById: true,
  },
} satisfies Record<string, Rules>;
