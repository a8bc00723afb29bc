import { join } from 'node:path';
import { folderWith } from '../../../test/scratch.ts';

export { folderWith };

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}
