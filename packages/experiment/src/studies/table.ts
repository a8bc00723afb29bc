// The table of studies. A study's name is its file's in camel case, and is also its key in
// experiment files and in results.json. study.ts says what such a file exports.
export * as chain from './chain.ts';
export * as controlTask from './control-task.ts';
export * as depth from './depth.ts';
export * as embedding from './embedding.ts';
export * as erase from './erase.ts';
export * as parser from './parser.ts';
export * as ranks from './ranks.ts';
export * as renamed from './renamed.ts';
export * as untrained from './untrained.ts';
