// The ranker's signals, one line each. A signal has the name under which it is exported here.
export { text } from './text.ts';
export { names } from './names.ts';
export { subtrees } from './subtrees.ts';
export { counts } from './counts.ts';
export { votes } from './votes.ts';
export { associations } from './associations.ts';
export { graph } from './graph.ts';
export { expansion } from './expansion.ts';
export { likeness } from './likeness.ts';
export { order } from './order.ts';
export { nearby } from './nearby.ts';
export { references } from './references.ts';
export { meaning } from './meaning.ts';
export { rivals } from './rivals.ts';
export { titles } from './titles.ts';
export { usage } from './usage.ts';
