// The experiment's keys that come from the table of studies.
import { z } from 'zod';
import { studyOptions, type StudyGroup } from '../plan/studies.ts';
import type * as table from '../studies/table.ts';

type Table = typeof table;
type Shape<Kind> = {
  -readonly [
    Name in keyof Table as Table[Name] extends { kind: Kind; option: object } ? Name : never
  ]: Table[Name] extends { option: { schema(zod: typeof z): infer S extends z.ZodType } }
    ? S
    : never;
};

function shapeOf<Kind>(wanted: StudyGroup): Shape<Kind> {
  const options = studyOptions.filter(({ group }) => group === wanted);
  return Object.fromEntries(options.map(({ key, schema }) => [key, schema(z)])) as Shape<Kind>;
}

export const extraProbes = z
  .strictObject(shapeOf<'extraProbe'>('extraProbes'))
  .prefault({})
  .describe("More probes of each model's best layer.");

const extraControls = z
  .strictObject(shapeOf<'control'>('extraControls'))
  .optional()
  .describe('Controls that run only when they are asked for.');

/** The key `extraControls` exists only if some control has an option. */
export const extraControlsKey = (
  studyOptions.some(({ group }) => group === 'extraControls') ? { extraControls } : {}
) as { extraControls: typeof extraControls };
