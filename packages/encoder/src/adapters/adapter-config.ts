// The adapter_config.json that `peft` writes. A key that changes the merge is followed or refused.
import { InputError } from '@mathlens/core/errors';
import { readJson } from '@mathlens/core/stored';
import { z } from 'zod';

export interface AdapterConfig {
  /** A hub id, or a path as the training script wrote it. */
  base?: { name: string; revision?: string };
  dora: boolean;
  /** `module` is a path such as `bert.encoder.layer.0.attention.self.query`. */
  settingsOf(module: string): { rank: number; scale: number };
}

const schema = z.looseObject({
  base_model_name_or_path: z.string().nullish(),
  revision: z.string().nullish(),
  r: z.int().positive().default(8),
  lora_alpha: z.number().default(8),
  rank_pattern: z.record(z.string(), z.int().positive()).nullish(),
  alpha_pattern: z.record(z.string(), z.number()).nullish(),
  use_rslora: z.boolean().nullish(),
  use_dora: z.boolean().nullish(),
});

/** With one of these set, the model is not its base plus a product of two matrices. */
const refusedKeys = [
  'alora_invocation_tokens',
  'arrow_config',
  'kasa_config',
  'layer_replication',
  'monteclora_config',
  'target_parameters',
  'trainable_token_indices',
  'use_bdlora',
  'use_qalora',
];

/** The other ways to start an adapter, such as PiSSA and LoftQ, also rewrite the base's weights. */
const plainStarts: unknown[] = [true, false, 'gaussian', 'eva', 'orthogonal', 'nora'];

const mergeInPython = "Merge it with peft's merge_and_unload(), and name the saved result.";

function refusal(content: Record<string, unknown>): string | undefined {
  if (content.peft_type !== 'LORA') return 'peft_type';
  if (!plainStarts.includes(content.init_lora_weights ?? true)) return 'init_lora_weights';
  return refusedKeys.find((key) => content[key] && JSON.stringify(content[key]) !== '[]');
}

/** As in `peft`, a key is a regular expression for the end of a module's path, and the first wins. */
function byPattern(
  values: Record<string, number>,
  place: string,
): (module: string) => number | undefined {
  const patterns = Object.entries(values).map(([key, value]) => {
    try {
      return { pattern: new RegExp(`^(.*\\.)?(${key})$`), value };
    } catch {
      throw new InputError(`${place} has the pattern "${key}", which cannot be read.`);
    }
  });
  return (module) => patterns.find(({ pattern }) => pattern.test(module))?.value;
}

export async function readAdapterConfig(path: string, name: string): Promise<AdapterConfig> {
  const content = ((await readJson(path)) ?? {}) as Record<string, unknown>;
  const key = refusal(content);
  if (key) {
    throw new InputError(
      `${name} is an adapter with ${key}: ${JSON.stringify(content[key] ?? null)}, and only plain LoRA and DoRA can be merged here. ${mergeInPython}`,
    );
  }
  const { data, error } = schema.safeParse(content);
  if (error) {
    const { path: place, message } = error.issues[0]!;
    throw new InputError(`${path} cannot be used: ${[...place, message].join(': ')}.`);
  }
  const rankOf = byPattern(data.rank_pattern ?? {}, `rank_pattern in ${path}`);
  const alphaOf = byPattern(data.alpha_pattern ?? {}, `alpha_pattern in ${path}`);
  const base = data.base_model_name_or_path;
  return {
    base: base ? { name: base, revision: data.revision ?? undefined } : undefined,
    dora: data.use_dora ?? false,
    settingsOf(module) {
      const rank = rankOf(module) ?? data.r;
      const alpha = alphaOf(module) ?? data.lora_alpha;
      return { rank, scale: alpha / (data.use_rslora ? Math.sqrt(rank) : rank) };
    },
  };
}
