import type { Hash } from './hash-set.ts';

const slots = 1 << 22;

export interface VerdictCache {
  get(hash: Hash): string | undefined;
  set(hash: Hash, verdict: string): void;
}

/**
 * Remembers one of a few short verdicts for each recent hash, in a fixed 40 MB. Most rows of a real
 * corpus repeat an earlier one, and looking one up is far quicker than parsing it again.
 */
export function verdictCache(): VerdictCache {
  const hashes = new Uint32Array(2 * slots);
  const codes = new Uint16Array(slots);
  const verdicts: (string | undefined)[] = [undefined];
  return {
    get({ high, low }) {
      const slot = low % slots;
      const hit = hashes[2 * slot] === high && hashes[2 * slot + 1] === low;
      return hit ? verdicts[codes[slot]!] : undefined;
    },
    set({ high, low }, verdict) {
      const slot = low % slots;
      const code = verdicts.indexOf(verdict);
      hashes[2 * slot] = high;
      hashes[2 * slot + 1] = low;
      codes[slot] = code < 0 ? verdicts.push(verdict) - 1 : code;
    },
  };
}
