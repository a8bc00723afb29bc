import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import { z } from 'zod';
import { stageNames, type Stage, type Work } from '@mathlens/experiment/task';
import { readYaml } from '@mathlens/experiment/yaml-file';

export interface Resources {
  partition?: string;
  account?: string;
  cpus: number;
  /** `none` asks for no amount, since some sites reject any option for memory. */
  memory: string;
  time: string;
  gpus: number;
  /** Further options, each one word. */
  sbatch: string[];
}

/** Resources for every stage, and for single stages over those. */
export type ResourceSettings = Partial<Resources> & {
  stages?: Partial<Record<Stage, Partial<Resources>>>;
};

/** Each value is `VALUE`, or `STAGE=VALUE` for one stage. */
export type ResourceFlags = Partial<Record<keyof Resources, string[]>>;

const light = { cpus: 1, memory: '4G', time: '0:30:00' };
const reading = { cpus: 1, memory: '8G', time: '2:00:00' };
const embedding = { cpus: 8, memory: '16G', time: '4:00:00' };
const probing = { cpus: 4, memory: '8G', time: '4:00:00' };

const defaults: Record<Stage, typeof light> = {
  sample: reading,
  list: reading,
  parse: light,
  embed: embedding,
  probe: probing,
  choose: light,
  examine: probing,
  score: embedding,
  drop: light,
  pairs: reading,
  tokenize: light,
  train: { cpus: 4, memory: '16G', time: '12:00:00' },
  evaluate: reading,
  aggregate: reading,
  report: light,
};

/** With one of these, mathlens would lose track of its jobs or their order. */
const reserved = /^--(array|dependency|job-name|wrap|wait|test-only|clusters|output)(=|$)/;

const text = (pattern: RegExp, form: string): z.ZodType<string> =>
  z.union([z.string(), z.number()], form).transform(String).pipe(z.string().regex(pattern, form));
const count = (least: number): z.ZodType<number> =>
  text(least ? /^[1-9]\d*$/ : /^\d+$/, `give a whole number from ${least} up`).transform(Number);

const fields = {
  partition: text(/^\S+$/, 'give a name without spaces'),
  account: text(/^\S+$/, 'give a name without spaces'),
  cpus: count(1),
  memory: text(/^(\d+[KMGTkmgt]|none)$/, 'give a size such as 500M or 16G, or none'),
  time: text(/^(\d+-)?\d+(:\d\d?){0,2}$/, 'give minutes, or a time such as 4:00:00 or 2-12:00:00'),
  gpus: count(0),
  sbatch: z.array(
    text(/^--[a-z][a-z-]*(=.*)?$/, 'give a long option as one word, such as --qos=short').refine(
      (option) => !reserved.test(option),
      'mathlens must control this option, so leave it out',
    ),
    'give a list such as [--qos=short]',
  ),
};

const mapping = (shape: z.ZodRawShape): z.ZodType<ResourceSettings> =>
  z.strictObject(shape, `the keys here are ${Object.keys(shape).join(', ')}`).partial();

const fileSchema = mapping({
  version: z.literal(1, 'this release reads version 1'),
  ...fields,
  stages: mapping(Object.fromEntries(stageNames.map((stage) => [stage, mapping(fields)]))),
});

/** The settings of the `slurm.yaml` in an experiment's folder, if it has one. */
export async function readResources(folder: string): Promise<ResourceSettings> {
  const file = ['slurm.yaml', 'slurm.yml'].map((name) => join(folder, name)).find(existsSync);
  if (!file) return {};
  const { content, where } = await readYaml(file);
  const { data, error } = fileSchema.safeParse(content ?? {});
  if (!error) return data;
  const issue = error.issues[0]!;
  const unknown = issue.code === 'unrecognized_keys';
  const path = unknown ? [...issue.path, issue.keys[0]!] : issue.path;
  const place = unknown ? `unknown key "${path.join('.')}"` : path.join('.') || 'no mapping';
  throw new InputError(`${where(path)}${place}: ${issue.message}.`);
}

export function resourcesOfFlags(flags: ResourceFlags): ResourceSettings {
  const stages: NonNullable<ResourceSettings['stages']> = {};
  const settings: ResourceSettings = { stages };
  for (const key of Object.keys(fields) as (keyof Resources)[]) {
    for (const given of flags[key] ?? []) {
      const [, prefix, value] = /^(?:(\w+)=)?(.*)$/s.exec(given)!;
      const stage = stageNames.find((name) => name === prefix);
      if (prefix && !stage)
        throw new InputError(
          `--${key} ${given}: there is no stage ${prefix}. The stages are ${stageNames.join(', ')}.`,
        );
      const own = stage ? (stages[stage] ??= {}) : settings;
      const { data, error } = fields[key].safeParse(
        key === 'sbatch' ? [...(own.sbatch ?? []), value] : value,
      );
      if (error) throw new InputError(`--${key} ${given}: ${error.issues[0]!.message}.`);
      if (key !== 'sbatch' && own[key] !== undefined && own[key] !== data)
        console.error(
          `Warning: an earlier --${key} is ignored, because --${key} ${given} comes after it.`,
        );
      Object.assign(own, { [key]: data });
    }
  }
  return settings;
}

/** Later settings win over earlier ones, but their `sbatch` options add up. */
export function resourcesFor(
  { stage, engine }: Pick<Work, 'stage' | 'engine'>,
  settings: readonly ResourceSettings[],
): Resources {
  const layers = settings.flatMap(({ stages, ...all }) => [all, stages?.[stage] ?? {}]);
  const gpus = engine === 'onnx-cuda' ? 1 : 0;
  const sbatch = layers.flatMap((layer) => layer.sbatch ?? []);
  return Object.assign({ ...defaults[stage], gpus }, ...layers, { sbatch });
}
