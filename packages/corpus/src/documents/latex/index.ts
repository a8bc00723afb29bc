// LaTeX projects as statements with their proofs.
export { filesOnDisk, type OpenFile, type Place, type Problem, type SourceFile } from './files.ts';
export { flatten } from './flatten/flatten.ts';
export { usualKind } from './kinds.ts';
export { readMacrosSource } from './macros-source.ts';
export { isProgramming, macrosOf, usableDefinition } from './macros.ts';
export { readProject, type Project, type ProjectFile } from './project.ts';
export { readReferences, referencePattern, referencesOf, type Reference } from './references.ts';
export type { LatexDocument, LatexLabel, LatexProof, LatexStatement } from './statements.ts';
export { readGroup, readOption, rewritten, withoutComments } from './syntax.ts';
