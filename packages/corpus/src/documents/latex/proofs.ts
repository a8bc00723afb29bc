// Decides which statement each proof belongs to.
import { awaitsProof, kindNamedIn, mayBeProved } from './kinds.ts';
import type { Block, Outline } from './outline.ts';
import { provesOf, referencesOf, type Reference } from './references.ts';

export interface Ownership {
  /** The labels of what the proof says that it proves. They may be another document's. */
  proves: Reference[];
  /** The statement that it belongs to if those name none. */
  follows?: Block;
}

/** The statements before a proof, and those of them that have a proof already. */
interface Earlier {
  statements: Block[];
  proved: Set<Block>;
}

/** The content of a block, with NUL in place of the proofs and the statements within it. */
export function ownContent(text: string, block: Block): string {
  let content = '';
  let from = block.contentStart;
  for (const child of block.children) {
    content += text.slice(from, child.start).padEnd(child.end - from, '\0');
    from = child.end;
  }
  return content + text.slice(from, block.contentEnd);
}

/** The references in "Proof of Lemma 1 by Lemma 2" that say what is proved. */
export function provedIn(heading: string, offset: number): Reference[] {
  const conclusion = heading.split(/\bimpl(?:y|ies)\b|\\(?:Longr|R)ightarrow/).at(-1)!;
  const [subject = ''] = conclusion.split(
    /\b(?:using|by|via|from|assuming|given|with|without|modulo)\b/,
  );
  return referencesOf(subject).map((reference) => ({ ...reference, offset }));
}

/** The statement that words such as "Proof of the main theorem" mean. Null if that is unclear. */
function described(
  proof: Block,
  { statements, proved }: Earlier,
  last?: Block,
): Block | null | undefined {
  const subject = /\bof\b([^]*)/.exec(proof.heading)?.[1]?.toLowerCase();
  if (!subject) return undefined;
  const waiting = statements.filter((block) => !proved.has(block));
  const titled = waiting.findLast(
    ({ heading }) => heading.length > 3 && subject.includes(heading.toLowerCase()),
  );
  if (titled) return titled;
  const kind = kindNamedIn(subject);
  if (!kind || (last?.kind === kind && !proved.has(last))) return undefined;
  const ofKind = waiting.filter((block) => block.kind === kind);
  const nearest = ofKind.at(-1);
  if (ofKind.length === 1 || nearest?.section === proof.section) return nearest;
  return last?.kind === kind && !nearest ? undefined : null;
}

/** The statement that a proof belongs to by its place. */
function preceding(text: string, proof: Block, earlier: Earlier): Block | undefined {
  const { statements, proved } = earlier;
  if (proof.parent?.kind) return proof.parent;
  const last = statements.findLast(({ parent }) => parent === proof.parent);
  const meant = described(proof, earlier, last);
  if (meant !== undefined || !last) return meant ?? undefined;
  if (mayBeProved(last.kind!) && !text.slice(last.end, proof.start).trim()) return last;
  const isWaiting = !proved.has(last) && awaitsProof(last.kind!);
  if (last.section !== proof.section) {
    const carriesOn = proof.heading || /proof/i.test(proof.section.at(-1)!);
    return isWaiting && carriesOn ? last : undefined;
  }
  // A title such as "Second proof" follows the first.
  if (isWaiting || (proved.has(last) && proof.heading)) return last;
  // Remarks, or lemmas with their own proofs, may stand between a theorem and its proof.
  for (let at = statements.length - 1; statements[at]?.section === proof.section; at--) {
    const block = statements[at]!;
    if (block.parent === proof.parent && !proved.has(block) && awaitsProof(block.kind!))
      return block;
  }
  return last;
}

/** The statement that a command of `restatable` prints again in the text before a proof. */
function restatedIn(gap: string, restatable: ReadonlyMap<string, Block>): Block | undefined {
  const commands = gap.match(/(?<=\\)[A-Za-z]+/g) ?? [];
  return restatable.get(commands.findLast((name) => restatable.has(name)) ?? '');
}

/** `labelled` gives the statement that a label stands in. */
export function ownersOf(
  text: string,
  { blocks, isBlueprint }: Outline,
  labelled: ReadonlyMap<string, Block>,
): Map<Block, Ownership> {
  const owners = new Map<Block, Ownership>();
  const earlier: Earlier = { statements: [], proved: new Set() };
  const restatable = new Map<string, Block>();
  let lastEnd = 0;
  for (const block of blocks) {
    const { kind, start, heading, section, parent, restatedBy } = block;
    const gapStart = lastEnd;
    lastEnd = Math.max(lastEnd, block.end);
    if (restatedBy) restatable.set(restatedBy, block);
    if (kind) {
      earlier.statements.push(block);
      continue;
    }
    const restated = restatable.size > 0 && restatedIn(text.slice(gapStart, start), restatable);
    let proves = isBlueprint ? provesOf(ownContent(text, block), block.contentStart) : [];
    if (!proves.length && heading) proves = provedIn(heading, start);
    const isNamed = proves.some(({ label }) => labelled.has(label));
    const follows = isNamed ? undefined : restated || preceding(text, block, earlier);
    const hasOwner = restated || (follows?.section === section && !earlier.proved.has(follows));
    if (!proves.length && !hasOwner && !parent && /^(?:the )?proofs? of/i.test(section.at(-1)!))
      proves = provedIn(section.at(-1)!, start);
    // The proof of a step is a part of the proof around it.
    if (!proves.length && !follows && parent) continue;
    const named = proves.flatMap(({ label }) => labelled.get(label) ?? []);
    for (const statement of named) earlier.proved.add(statement);
    if (!named.length && follows) earlier.proved.add(follows);
    owners.set(block, { proves, follows });
  }
  return owners;
}
