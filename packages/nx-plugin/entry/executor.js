import { load } from './load.js';

export async function execute(options, context) {
  await import('./end-with-parent.js');
  return (await load('executor')).execute(options, context);
}
