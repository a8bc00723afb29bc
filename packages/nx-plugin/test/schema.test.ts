import { readFileSync } from 'node:fs';
import { experimentJsonSchema } from '@mathlens/experiment';
import { expect, test } from 'vitest';

test('the JSON Schema for editors is current: `npm run schema` rewrites it', () => {
  const published = readFileSync(new URL('../experiment.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(published)).toEqual(experimentJsonSchema());
});
