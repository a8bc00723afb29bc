// Turns the references of LaTeX statements and proofs into positions in the library.
import type { LatexLabel, LatexProof, LatexStatement, Reference } from '@mathlens/corpus/latex';
import { ascending, rangeOf } from './labels.ts';
import { labelFinder, type Scope } from './latex-labels.ts';
import type { Reporter } from './latex-report.ts';
import type { Rules } from './presets.ts';
import type { Statement } from '../task.ts';

/** The statements that were kept, and the position of each one that the documents hold. */
export interface Collected {
  statements: Statement[];
  positions: Map<LatexStatement | undefined, number>;
}

export function linksOf(
  scopes: readonly Scope[],
  { statements, positions }: Collected,
  { ignoredWords, firstProofOf }: Rules,
  report: Reporter,
): { citations: number[][]; references: number[][] } {
  const find = labelFinder(scopes);
  const citations = statements.map((): number[] => []);
  const references = statements.map((): number[] => []);
  const ignored = ignoredWords && new RegExp(`(?:^|-)(?:${ignoredWords.join('|')})(?:-|$)`);
  const proved = new Set<number>();

  function whyUnusable(scope: Scope, label: string, found?: LatexLabel): string {
    if (ignored?.test(label)) return 'references that the preset ignores';
    if (found?.statement) return 'references to statements that were left out';
    if (found) return 'references to sections, equations and the like';
    const { externals } = scope.document;
    return externals.some(({ prefix }) => prefix && label.startsWith(prefix))
      ? 'references to other documents'
      : 'references to no label';
  }

  function target(scope: Scope, label: string, offset: number): number | undefined {
    const found = find(scope, label);
    const position = positions.get(found?.statement);
    if (position !== undefined && !ignored?.test(label)) return position;
    report.passOver(whyUnusable(scope, label, found), scope.document.placeAt(offset), label);
    return undefined;
  }

  function follow(scope: Scope, found: readonly Reference[], targets: number[]): void {
    for (const { label, through, offset } of found) {
      const first = target(scope, label, offset);
      const last = through ? target(scope, through, offset) : undefined;
      if (first !== undefined) targets.push(first);
      if (last === undefined) continue;
      for (const position of rangeOf(statements, first ?? last, last)) targets.push(position);
    }
  }

  /** A proof of an equation belongs to the statement before it. One of an unknown label has none. */
  function ownersOf(scope: Scope, { proves, follows }: LatexProof): LatexStatement[] {
    const labels = proves.map(({ label }) => find(scope, label));
    const named = labels.flatMap((label) => label?.statement ?? []);
    return named.length > 0 || labels.includes(undefined) || !follows ? named : [follows];
  }

  function addProof(scope: Scope, proof: LatexProof): void {
    const { placeAt } = scope.document;
    const owners = ownersOf(scope, proof);
    if (!owners.length) report.passOver('proofs with no statement', placeAt(proof.offset));
    let premises: number[] | undefined;
    for (const owner of owners) {
      const position = positions.get(owner);
      if (position === undefined) continue;
      if (firstProofOf && (proved.has(position) || !firstProofOf.includes(owner.kind))) {
        report.passOver('proofs that the preset ignores', placeAt(proof.offset));
        continue;
      }
      proved.add(position);
      if (!premises) follow(scope, proof.references, (premises = []));
      citations[position] = citations[position]!.concat(premises);
    }
  }

  for (const scope of scopes) {
    for (const statement of scope.document.statements) {
      const position = positions.get(statement);
      if (position === undefined) continue;
      follow(scope, statement.references, references[position]!);
      follow(scope, statement.uses, citations[position]!);
    }
    for (const proof of scope.document.proofs) addProof(scope, proof);
  }
  const others = (list: number[], own: number): number[] =>
    (list.length > 1 ? ascending(list) : list).filter((position) => position !== own);
  return { citations: citations.map(others), references: references.map(others) };
}
