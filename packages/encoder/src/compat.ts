// Released names whose code is elsewhere.
import type { Tensor } from '@tensorflow/tfjs';
import type { EncoderConfig } from './architectures/config.ts';
import type { PieceBatch } from './architectures/family.ts';
import { forward } from './forward.ts';

export type { TokenizationCounts as Reading } from './tokenization.ts';

/** A whole `forward` pass. With only one length bucket, `segments` need not be a list. */
export function hiddenStates(
  config: EncoderConfig,
  weight: (name: string) => Tensor,
  input: Omit<PieceBatch, 'segments'> & { segments: Tensor | Tensor[] },
): Tensor[] {
  return forward({ config, weight, batch: { ...input, segments: [input.segments].flat() } });
}
