import { seededRandom } from '@mathlens/core/random';

/**
 * Trees that say nothing about mathematics, in the manner of Hewitt and Liang's control tasks.
 * Each distinct token draws one fixed rule: hang from the formula's first token, from its last,
 * or from the token before. The first is the root, and the last hangs from it.
 * A probe can do well on them only by memorising tokens.
 */
export function controlTask(seed: number): (tokens: readonly string[]) => number[] {
  const rules = new Map<string, number>();
  function ruleOf(token: string): number {
    if (!rules.has(token)) rules.set(token, Math.floor(3 * seededRandom('control', seed, token)()));
    return rules.get(token)!;
  }
  return (tokens) =>
    tokens.map((token, at) => {
      if (at === 0) return 0;
      return at === tokens.length - 1 ? 1 : [1, tokens.length, at][ruleOf(token)]!;
    });
}
