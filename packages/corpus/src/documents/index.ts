// What other packages need to keep a run's outputs out of its inputs.
export { filesHiddenBy } from './documents.ts';
export { checkApart, filesBelow, type FolderOptions } from './folders.ts';
export { ownNamesIn } from './own-files.ts';
export { filesReachedFrom } from './reached.ts';
