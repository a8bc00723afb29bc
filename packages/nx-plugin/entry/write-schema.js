import { writeFileSync } from 'node:fs';
import { URL } from 'node:url';
import { load } from './load.js';

const schema = (await load('compat')).experimentJsonSchema();
writeFileSync(
  new URL('../experiment.schema.json', import.meta.url),
  `${JSON.stringify(schema, null, 2)}\n`,
);
