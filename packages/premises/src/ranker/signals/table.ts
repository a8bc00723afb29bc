// The ranker's signals, one line each. A signal has the name under which it is exported here.
export { text } from './text.ts';
export { names } from './names.ts';
export { subtrees } from './subtrees.ts';
export { counts } from './counts.ts';
export { votes } from './votes.ts';
export { associations } from './associations.ts';
export { graph } from './graph.ts';
export { expansion } from './expansion.ts';
