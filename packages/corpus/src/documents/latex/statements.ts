// A document's statements, proofs and labels.
import type { Place } from './files.ts';
import type { FlatDocument } from './flatten/flatten.ts';
import { kindNamedIn } from './kinds.ts';
import { outlineOf, type Block, type ProofSection } from './outline.ts';
import { ownContent, ownersOf, provedIn } from './proofs.ts';
import { premisesOf, referencesOf, usesOf, type Reference } from './references.ts';
import { textOf, titleOf } from './statement-text.ts';

export interface LatexStatement extends Place {
  kind: string;
  title: string;
  text: string;
  section: readonly string[];
  label?: string;
  /** What its text and its title refer to. */
  references: Reference[];
  /** The premises that it lists itself. */
  uses: Reference[];
}

export interface LatexProof {
  offset: number;
  /** The labels of what it says that it proves. */
  proves: Reference[];
  /** The statement that it belongs to by its place. */
  follows?: LatexStatement;
  references: Reference[];
}

export interface LatexLabel {
  name: string;
  offset: number;
  /** The statement that has it, or has an item or an equation with it. */
  statement?: LatexStatement;
}

export interface LatexDocument extends FlatDocument {
  statements: LatexStatement[];
  proofs: LatexProof[];
  labels: LatexLabel[];
  /** Where a statement is printed again under the number of its first appearance. */
  restatements: Place[];
}

const inHeading = ({ heading, start }: Block): Reference[] =>
  heading ? referencesOf(heading).map((reference) => ({ ...reference, offset: start })) : [];

function statementOf(
  { text, placeAt }: FlatDocument,
  block: Block,
  hasUses: boolean,
): LatexStatement {
  const content = ownContent(text, block);
  const written = textOf(content);
  const { path, line } = placeAt(block.start);
  // A reference within a slogan or an index entry is not the text's.
  const found = referencesOf(content, block.contentStart);
  const shown = found.length > 0 ? referencesOf(written).map(({ label }) => label) : [];
  const references = found.filter(({ label }) => shown.includes(label));
  return {
    path,
    line,
    kind: block.kind!,
    title: block.heading && titleOf(block.heading),
    text: written,
    section: block.section,
    label: block.label,
    references: references.concat(inHeading(block)),
    uses: hasUses ? usesOf(content, block.contentStart) : [],
  };
}

/** The statement that this one repeats, by a title such as "Theorem \ref{main}, restated". */
function originalOf(block: Block, labelled: ReadonlyMap<string, Block>): Block | undefined {
  const [first, second] = inHeading(block);
  const original = first && !second ? labelled.get(first.label) : undefined;
  if (!original || original === block) return undefined;
  const words = block.heading.replace(/\\[A-Za-z]+\*?\{[^{}]*\}/g, ' ').match(/\p{L}+/gu) ?? [];
  const others = words.filter((word) => !kindNamedIn(word)).join(' ');
  const saysSo = /^(?:restated|restatement(?: of)?|repeated|again)$/i.test(others);
  const onlyNamesIt = !others && !block.label && original.kind === block.kind;
  return saysSo || onlyNamesIt ? original : undefined;
}

/** Returns a function that finds where a statement first stood, if its file is included twice. */
function copyFinder({
  text,
  repeated,
  placeAt,
}: FlatDocument): (block: Block) => Block | undefined {
  const firsts = new Map<string, Block>();
  return (block) => {
    if (repeated.size === 0) return undefined;
    const key = JSON.stringify([placeAt(block.start), text.slice(block.start, block.end)]);
    const first = firsts.get(key);
    if (!first) firsts.set(key, block);
    return first;
  };
}

/** The prose under "Proof of Theorem 1" is that proof, unless an environment there holds it. */
function sectionAsProof(
  text: string,
  { heading, start, end }: ProofSection,
  blocks: readonly Block[],
  proofs: readonly LatexProof[],
): LatexProof[] {
  const proves = provedIn(heading, start);
  const isProved = (label?: string): boolean => proves.some((other) => other.label === label);
  const isWithin = (offset: number): boolean => offset >= start && offset < end;
  const hasOwn = proofs.some(
    (proof) =>
      isWithin(proof.offset) &&
      (proof.proves.length > 0
        ? proof.proves.some(({ label }) => isProved(label))
        : isProved(proof.follows?.label)),
  );
  if (!proves.length || hasOwn) return [];
  const inner = blocks.filter((block) => isWithin(block.start));
  const references = premisesOf(text.slice(start, end), start).filter(
    ({ offset, label }) =>
      !isProved(label) && !inner.some((block) => offset >= block.start && offset < block.end),
  );
  return [{ offset: start, proves, references }];
}

/** `environments` names further ones that are statements. */
export function withStatements(
  document: FlatDocument,
  environments?: readonly string[],
): LatexDocument {
  const { text, placeAt } = document;
  const outline = outlineOf(document, environments);
  const { blocks, labels, problems, isBlueprint } = outline;
  const labelled = new Map<string, Block>();
  for (const { name, block } of labels)
    if (block?.kind && !labelled.has(name)) labelled.set(name, block);
  const statements = new Map<Block | undefined, LatexStatement>();
  const originals = new Map<Block | undefined, Block>();
  const firstCopy = copyFinder(document);
  for (const block of blocks.filter(({ kind }) => kind)) {
    const original = originalOf(block, labelled) ?? firstCopy(block);
    if (original) originals.set(block, original);
    else statements.set(block, statementOf(document, block, isBlueprint));
  }
  const statementAt = (block?: Block): LatexStatement | undefined =>
    statements.get(originals.get(block) ?? block);
  const proofs: LatexProof[] = [];
  ownersOf(text, outline, labelled).forEach(({ proves, follows }, block) => {
    const { start, contentStart, contentEnd } = block;
    const references = premisesOf(text.slice(contentStart, contentEnd), contentStart);
    for (const reference of inHeading(block))
      if (!proves.some(({ label }) => label === reference.label)) references.push(reference);
    proofs.push({ offset: start, proves, follows: statementAt(follows), references });
  });
  return {
    ...document,
    problems: [...document.problems, ...problems],
    statements: [...statements.values()],
    proofs: proofs.concat(
      outline.proofSections.flatMap((section) => sectionAsProof(text, section, blocks, proofs)),
    ),
    labels: labels.map(({ name, offset, block }) => ({
      name,
      offset,
      statement: statementAt(block),
    })),
    restatements: [...originals.keys()].map((block) => placeAt(block!.start)),
  };
}
