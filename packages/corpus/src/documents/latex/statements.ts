// A document's statements, and which of them each proof belongs to.
import type { Place, Problem } from './files.ts';
import type { FlatDocument } from './flatten.ts';
import { awaitsProof, kindNamedIn } from './kinds.ts';
import { outlineOf, type Block } from './outline.ts';
import { premisesOf, provesOf, referencesOf, usesOf, type Reference } from './references.ts';
import { textOf, titleOf } from './statement-text.ts';

export interface LatexStatement extends Place {
  kind: string;
  title: string;
  text: string;
  section: readonly string[];
  label?: string;
  /** What its text refers to. */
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

/** The content of a statement, without the proofs and the statements within it. */
function ownContent(text: string, block: Block): string {
  let [content, from] = ['', block.contentStart];
  for (const child of block.children) {
    content += text.slice(from, child.start).padEnd(child.end - from, '\0');
    from = child.end;
  }
  return content + text.slice(from, block.contentEnd);
}

function statementOf({ text, placeAt }: FlatDocument, block: Block): LatexStatement {
  const content = ownContent(text, block);
  const written = textOf(content);
  const { path, line } = placeAt(block.start);
  const title = block.heading && titleOf(block.heading);
  // A reference within a slogan or an index entry is not the text's.
  const references = referencesOf(content, block.contentStart).filter(({ label }) =>
    written.includes(label),
  );
  return {
    path,
    line,
    kind: block.kind!,
    title,
    text: written,
    section: block.section,
    label: block.label,
    references,
    uses: usesOf(content, block.contentStart),
  };
}

/** The references in "Proof of Lemma 1 by Lemma 2" that say what is proved. */
function provedIn(heading: string, offset: number): Reference[] {
  const [subject = ''] = heading.split(
    /\b(?:using|by|via|from|assuming|given|with|without|modulo|implies)\b/,
  );
  return referencesOf(subject).map((reference) => ({ ...reference, offset }));
}

/** The label in a title such as "Theorem \ref{main}, restated", or the title if it is a label. */
function restatedLabel(
  { heading, label }: Block,
  labels: ReadonlyMap<string, Block>,
): string | undefined {
  if (!heading) return undefined;
  const [first, second] = referencesOf(heading);
  const rest = heading.replace(/\\[A-Za-z]+\*?\{[^{}]*\}|[^\p{L}]/gu, ' ').toLowerCase();
  const words = rest.split(' ').filter((word) => word && !kindNamedIn(word) && word !== 'of');
  const saysRestated = words.length === 1 && /^(?:restate|repeated|again)/.test(words[0]!);
  if (!first || second || !labels.has(first.label)) return undefined;
  return saysRestated || (words.length === 0 && !label) ? first.label : undefined;
}

/**
 * The statement that a proof belongs to if it names none by a label. `earlier` are the statements
 * before it, and `proved` those of them that have a proof.
 */
function owner(
  proof: Block,
  earlier: readonly Block[],
  proved: ReadonlySet<Block>,
): Block | undefined {
  if (proof.parent?.kind) return proof.parent;
  const last = earlier.findLast(({ parent }) => parent === proof.parent);
  const isNear = last?.section === proof.section;
  const subject = /\bof\b([^]*)/.exec(proof.heading)?.[1]?.toLowerCase();
  if (subject) {
    const waiting = earlier.filter((block) => !proved.has(block));
    const titled = waiting.findLast(
      ({ heading }) => heading.length > 3 && subject.includes(heading.toLowerCase()),
    );
    if (titled) return titled;
    const kind = kindNamedIn(subject);
    if (kind && last?.kind !== kind) {
      const ofKind = waiting.filter((block) => block.kind === kind);
      const nearest = ofKind.at(-1);
      return ofKind.length === 1 || nearest?.section === proof.section ? nearest : undefined;
    }
  }
  if (!last) return undefined;
  if (!proved.has(last) && awaitsProof(last.kind!)) return last;
  if (!isNear) return undefined;
  if (proved.has(last) && proof.heading) return last;
  // Remarks, or lemmas with their own proofs, may stand between a theorem and its proof.
  for (let at = earlier.length - 1; earlier[at]?.section === proof.section; at--) {
    const block = earlier[at]!;
    if (block.parent === proof.parent && !proved.has(block) && awaitsProof(block.kind!))
      return block;
  }
  return last;
}

/** `environments` names further ones that are statements. */
export function withStatements(
  document: FlatDocument,
  environments?: readonly string[],
): LatexDocument {
  const { text, placeAt } = document;
  const outline = outlineOf(document, environments);
  const labelled = new Map<string, Block>();
  for (const { name, block } of outline.labels) if (block?.kind) labelled.set(name, block);
  const statements = new Map<Block, LatexStatement>();
  const originals = new Map<Block, Block>();
  const restatable = outline.blocks.filter(({ restatedBy }) => restatedBy);
  const earlier: Block[] = [];
  const proved = new Set<Block>();
  const proofs: (Omit<LatexProof, 'follows'> & { block?: Block })[] = [];
  outline.blocks.forEach((block, at) => {
    if (block.kind) {
      const original = labelled.get(restatedLabel(block, labelled) ?? '');
      if (original && original !== block) originals.set(block, original);
      else statements.set(block, statementOf(document, block));
      return void earlier.push(block);
    }
    const { start, contentStart, contentEnd, heading, section } = block;
    const content = text.slice(contentStart, contentEnd);
    const gap = restatable.length ? text.slice(outline.blocks[at - 1]?.end ?? 0, start) : '';
    const restated = restatable.findLast(({ restatedBy }) =>
      gap.split(/\\([A-Za-z]+)/).includes(restatedBy!),
    );
    let proves = content.includes('\\proves')
      ? provesOf(ownContent(text, block), contentStart)
      : [];
    if (!proves.length && heading) proves = provedIn(heading, start);
    const isFirstInSection = earlier.at(-1)?.section !== section;
    const saysProof = /^proofs? of/i.test(section.at(-1)!);
    const near = restated ?? owner(block, earlier, proved);
    if (!proves.length && !restated && saysProof && (isFirstInSection || !near || proved.has(near)))
      proves = provedIn(section.at(-1)!, start);
    const named = proves.flatMap(({ label }) => labelled.get(label) ?? []);
    for (const each of named.length ? named : near ? [near] : []) proved.add(each);
    const references = premisesOf(content, contentStart);
    if (heading)
      references.push(
        ...referencesOf(heading)
          .filter(({ label }) => !proves.some((own) => own.label === label))
          .map((reference) => ({ ...reference, offset: start })),
      );
    proofs.push({ offset: start, proves, block: near, references });
  });
  const statementAt = (block?: Block): LatexStatement | undefined =>
    block && statements.get(originals.get(block) ?? block);
  const problems: Problem[] = [...document.problems, ...outline.problems];
  return {
    ...document,
    problems,
    statements: [...statements.values()],
    proofs: proofs.map(({ offset, proves, references, block }) => ({
      offset,
      proves,
      references,
      follows: statementAt(block),
    })),
    labels: outline.labels.map(({ name, offset, block }) => ({
      name,
      offset,
      statement: statementAt(block),
    })),
    restatements: [...originals.keys()].map(({ start }) => placeAt(start)),
  };
}
