import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { closest, distance } from 'fastest-levenshtein';
import type { z } from 'zod';
import { experimentJsonSchema, experimentSchema, type Experiment } from './schema.ts';
import { readYaml, type Path } from './yaml-file.ts';

type Issue = z.core.$ZodIssue;

interface Fault {
  path: Path;
  message: string;
}

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
}

function keysAt(path: Path, schema: JsonSchema | undefined = experimentJsonSchema()): string[] {
  const forms = schema.anyOf ?? [schema];
  if (path.length === 0) return forms.flatMap((form) => Object.keys(form.properties ?? {}));
  return forms.flatMap((form) =>
    keysAt(path.slice(1), form.items ?? form.properties?.[String(path[0])] ?? {}),
  );
}

const dotted = (path: Path): string =>
  path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('')
    .replace(/^\./, '');

/** Zod reports a failure for each branch of a union. Keeps the branch that has the value's type. */
function flattened(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const mismatch = ({ code, path }: Issue): boolean =>
    path.length === 0 && /^invalid_(type|value)$/.test(code);
  const near = issue.errors.find((issues) => !issues.some(mismatch));
  return (
    near?.flatMap((inner) => flattened({ ...inner, path: [...issue.path, ...inner.path] })) ?? [
      issue,
    ]
  );
}

function faultOf(issues: Issue[]): Fault {
  const all = issues.flatMap(flattened);
  // A misspelt key also makes the right one missing, so it is the cause to name.
  const issue = all.find(({ code }) => code === 'unrecognized_keys') ?? all[0]!;
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const [key, known] = [issue.keys[0]!, keysAt(path)];
    const guess = closest(key, known);
    const mend =
      distance(key, guess) <= Math.max(2, key.length / 3)
        ? `Did you mean "${guess}"?`
        : `The keys here are ${known.join(', ')}.`;
    return { path: [...path, key], message: `unknown key "${dotted([...path, key])}". ${mend}` };
  }
  if (issue.input === undefined && path.length > 0 && issue.code !== 'custom') {
    return { path, message: `"${dotted(path)}" is missing.` };
  }
  const message = issue.message.replace(/^Invalid (input|option): /, '');
  return { path, message: path.length ? `${dotted(path)}: ${message}.` : `${message}.` };
}

/** Fills in the defaults. `where` says, for a message, where the value at a path came from. */
export function checkExperiment(
  content: unknown,
  where: (path: Path) => string = () => '',
): Experiment {
  const { data, error } = experimentSchema.safeParse(content, { reportInput: true });
  if (!error) return data;
  const { path, message } = faultOf(error.issues);
  throw new InputError(where(path) + message);
}

/** Reads an experiment file. `shownAs` is its name in messages. */
export async function readExperiment(file: string, shownAs: string = file): Promise<Experiment> {
  const { content, where } = await readYaml(file, shownAs);
  if (!content || typeof content !== 'object' || Array.isArray(content)) {
    throw new InputError(
      `${shownAs} holds no experiment. It needs keys such as version, data and models.`,
    );
  }
  return checkExperiment(content, where);
}

/** Reads the experiment file of a folder. */
export async function readExperimentIn(folder: string): Promise<Experiment> {
  const file = ['yaml', 'yml']
    .map((extension) => join(folder, `experiment.${extension}`))
    .find((path) => existsSync(path));
  if (!file)
    throw new InputError(`${folder} holds no experiment.yaml. Name a folder under pipelines/.`);
  return readExperiment(file);
}
