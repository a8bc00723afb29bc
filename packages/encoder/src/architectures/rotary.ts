// Rotary positions: from the keys of a config.json to the frequency of each pair of a head's columns.
import { z } from 'zod';
import { countKey, type ConfigFile } from './config.ts';

export interface Rotary {
  /** Radians per position, for each pair of columns that turns. */
  frequencies: number[];
  /** A factor on the sines and cosines. */
  scale: number;
}

const positive = z.number().positive();

/** The schema of `rope_parameters`, and of the older `rope_scaling`. */
export const ropeKey = z.object({
  rope_type: z.string().optional(),
  type: z.string().optional(),
  rope_theta: positive.optional(),
  partial_rotary_factor: positive.max(1).optional(),
  factor: positive.nullish(),
  original_max_position_embeddings: countKey().optional(),
  attention_factor: positive.nullish(),
  low_freq_factor: positive.optional(),
  high_freq_factor: positive.optional(),
  beta_fast: z.number().nullish(),
  beta_slow: z.number().nullish(),
  mscale: z.number().nullish(),
  mscale_all_dim: z.number().nullish(),
  truncate: z.boolean().optional(),
  short_factor: z.array(positive).optional(),
});
export type RopeKeys = z.output<typeof ropeKey>;

/** What a scaling starts from. */
interface Unscaled {
  frequencies: number[];
  theta: number;
  positions: number;
  /** The positions that the model was first trained with. */
  original: number;
  keys: RopeKeys;
  /** A key that this scaling cannot do without. */
  needed<Key extends keyof RopeKeys>(key: Key): NonNullable<RopeKeys[Key]>;
}

/** `positions` is given where the frequencies hold only up to a shorter length than the model's. */
type Scaling = (unscaled: Unscaled) => Rotary & { positions?: number };

/** From the frequency itself at a `share` of 0 or less, to its `factor`th part at 1 or more. */
function slowed(frequency: number, factor: number, share: number): number {
  const clamped = Math.min(1, Math.max(0, share));
  return frequency * (1 - clamped + clamped / factor);
}

const unchanged: Scaling = ({ frequencies }) => ({ frequencies, scale: 1 });

const linear: Scaling = ({ frequencies, needed }) => ({
  frequencies: frequencies.map((frequency) => frequency / needed('factor')),
  scale: 1,
});

/** Slows the pairs that made few turns over the original positions. */
const llama3: Scaling = ({ frequencies, original, needed }) => {
  const [few, many] = [needed('low_freq_factor'), needed('high_freq_factor')];
  const scaled = frequencies.map((frequency) => {
    const turns = (original * frequency) / (2 * Math.PI);
    return slowed(frequency, needed('factor'), (many - turns) / (many - few));
  });
  return { frequencies: scaled, scale: 1 };
};

/** As `llama3`, but the ramp is linear in the pair's index, and attention is sharpened. */
const yarn: Scaling = ({ frequencies, theta, positions, original, keys }) => {
  const factor = keys.factor ?? positions / original;
  const pairs = frequencies.length;
  const pairWith = (turns: number): number =>
    (pairs * Math.log(original / (2 * Math.PI * turns))) / Math.log(theta);
  const [fast, slow] = [pairWith(keys.beta_fast || 32), pairWith(keys.beta_slow || 1)];
  const rounds = keys.truncate ?? true;
  const first = Math.max(0, rounds ? Math.floor(fast) : fast);
  const last = Math.min(2 * pairs - 1, rounds ? Math.ceil(slow) : slow);
  const ramp = last - first || 0.001;
  const sharpness = (weight: number): number => 1 + 0.1 * weight * Math.log(Math.max(1, factor));
  const { mscale, mscale_all_dim: overall } = keys;
  const usual = mscale && overall ? sharpness(mscale) / sharpness(overall) : sharpness(1);
  return {
    frequencies: frequencies.map((value, pair) => slowed(value, factor, (pair - first) / ramp)),
    scale: keys.attention_factor ?? usual,
  };
};

/** A text beyond the original positions would take `long_factor` throughout, and is not read. */
const longrope: Scaling = ({ frequencies, positions, original, keys, needed }) => {
  const factor = Math.max(1, keys.factor ?? positions / original);
  return {
    frequencies: frequencies.map((frequency, pair) => frequency / needed('short_factor')[pair]!),
    scale: keys.attention_factor ?? Math.sqrt(1 + Math.log(factor) / Math.log(original)),
    positions: Math.min(positions, original),
  };
};

/** `dynamic` acts only on texts beyond the model's positions, which are not read. */
const scalings = new Map(
  Object.entries({ default: unchanged, dynamic: unchanged, linear, llama3, longrope, yarn }),
);

/** `rope_scaling`, or else `rope_parameters`, for a family whose blocks all turn alike. */
export function readRopeKeys(file: ConfigFile): RopeKeys {
  const flat = ropeKey.extend({
    full_attention: z.never().optional(),
    sliding_attention: z.never().optional(),
  });
  const keys = file.read({
    rope_scaling: flat.nullish(),
    rope_parameters: flat.nullish(),
    original_max_position_embeddings: countKey().optional(),
  });
  const { rope_scaling, rope_parameters, ...overruling } = keys;
  const isScaled = Object.keys(rope_scaling ?? {}).length > 0;
  return { ...(isScaled ? rope_scaling : rope_parameters), ...overruling };
}

/** The frequencies for this many columns of a head, and the positions for which they hold. */
export function rotaryOf(
  file: ConfigFile,
  keys: RopeKeys & { rope_theta: number },
  columns: number,
  positions: number,
): { rotary: Rotary; positions: number } {
  const type = keys.rope_type ?? keys.type ?? 'default';
  const scaling = scalings.get(type);
  if (!scaling) {
    const known = [...scalings.keys()].join(', ');
    throw file.refusal(`its rope_type is "${type}". Only these can be run: ${known}`);
  }
  if (columns === 0 || columns % 2)
    throw file.refusal(`its rotary positions turn ${columns} columns of a head, and need pairs`);
  const pairs = columns / 2;
  if (keys.short_factor && keys.short_factor.length !== pairs)
    throw file.refusal(`the short_factor of its rotary positions must have ${pairs} numbers`);
  const scaled = scaling({
    frequencies: Array.from({ length: pairs }, (_, pair) => keys.rope_theta ** (-pair / pairs)),
    theta: keys.rope_theta,
    positions,
    original: keys.original_max_position_embeddings ?? positions,
    keys,
    needed(key) {
      const value = keys[key];
      if (value === undefined || value === null)
        throw file.refusal(`its rope_type is "${type}", but it gives no ${key}`);
      return value;
    },
  });
  // Rounded as the graph holds them, so that no key depends on the last bit of a power.
  const frequencies = scaled.frequencies.map(Math.fround);
  const rotary = { frequencies, scale: Math.fround(scaled.scale) };
  return { rotary, positions: scaled.positions ?? positions };
}

/** For the families in which `transformers` can turn only whole heads. */
export function refusePartialRotation(file: ConfigFile, keys: RopeKeys): void {
  file.read({ partial_rotary_factor: z.literal(1).nullish() });
  if ((keys.partial_rotary_factor ?? 1) !== 1)
    throw file.refusal(`a ${file.architecture} model can have no partial_rotary_factor but 1`);
}
