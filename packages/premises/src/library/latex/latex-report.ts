// Words what could not be used of a LaTeX project.
import { InputError } from '@mathlens/core/errors';
import type { LatexDocument, LatexLabel, Place, Project } from '@mathlens/corpus/latex';
import type { LibraryOptions } from '../library-options.ts';

export interface Reporter {
  /** Throws, unless the reading is lenient. */
  fault: (place: Place, problem: string) => void;
  passOver: (reason: string, place: Place | string, detail?: string) => void;
}

const written = ({ path, line }: Place): string => `${path}, line ${line}`;

export function reporterOf({ onFault, onPassedOver }: LibraryOptions): Reporter {
  return {
    fault(place, problem) {
      if (!onFault)
        throw new InputError(`${written(place)}: ${problem} With --lenient, the rest is read.`);
      onFault(`${written(place)}: ${problem}`);
    },
    passOver: (reason, place, detail) =>
      onPassedOver?.({ reason, place: typeof place === 'string' ? place : written(place), detail }),
  };
}

export function reportProject(
  { documents, versions, strays, empty }: Project,
  report: Reporter,
): void {
  const reported = new Set<string>();
  // A root whose chapters are all missing holds nothing, and that is why.
  const problems = (documents.length ? documents : empty).flatMap((document) => document.problems);
  for (const problem of problems) {
    const key = written(problem) + problem.message;
    if (reported.has(key)) continue;
    reported.add(key);
    if (problem.serious) report.fault(problem, problem.message);
    else report.passOver(`${problem.kind}s`, problem, problem.message);
  }
  for (const { root } of versions) report.passOver('root files that repeat another', root.path);
  for (const { root } of strays) report.passOver('files that no root file includes', root.path);
  for (const place of documents.flatMap(({ restatements }) => restatements))
    report.passOver('restatements of another statement', place);
}

export function reportDuplicate(
  report: Reporter,
  { placeAt }: LatexDocument,
  first: LatexLabel,
  second: LatexLabel,
): void {
  const [before, place] = [placeAt(first.offset), placeAt(second.offset)];
  const where = before.path === place.path ? `on line ${before.line}` : `in ${written(before)}`;
  // LaTeX itself only warns of this, so finished books have it.
  const problem = `the label "${first.name}" is already used ${where}. Rename one.`;
  report.passOver('duplicate labels', place, problem);
}
