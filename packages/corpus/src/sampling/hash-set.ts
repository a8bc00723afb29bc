/** 64 bits of hash, as two unsigned halves. */
export interface Hash {
  high: number;
  low: number;
}

function avalanche(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

const noKey: Hash = { high: 0x9e3779b9, low: 0x7f4a7c15 };
const lineFeed = 10;

/**
 * Hashes texts as if they were joined by line feeds, in two multiply-and-shift lanes that feed each
 * other. A call to `node:crypto` would cost more than reading the formula.
 */
export function hashOfTokens(tokens: readonly { text: string }[], key = noKey): Hash {
  let high = key.high | 0;
  let low = key.low | 0;
  let length = 0;
  for (let index = 0; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    for (let at = index > 0 ? -1 : 0; at < text.length; at++, length++) {
      low = Math.imul(low ^ (at < 0 ? lineFeed : text.charCodeAt(at)), 0xcc9e2d51);
      high = Math.imul(high + low, 0x1b873593);
      high ^= high >>> 15;
      low = (((low << 13) | (low >>> 19)) + high) | 0;
    }
  }
  high = avalanche(high + avalanche(low ^ length));
  return { high: high >>> 0, low: avalanche(low + high) >>> 0 };
}

export function hashOf(text: string, key?: Hash): Hash {
  return hashOfTokens([{ text }], key);
}

const shardBits = 8;

/** Puts a pair into a table of pairs, in which a zero second half marks a free slot. */
function insert(table: Uint32Array, high: number, low: number): boolean {
  for (let at = 2 * (low % (table.length / 2)); ; at = at + 2 === table.length ? 0 : at + 2) {
    if (table[at + 1] === low && table[at] === high) return false;
    if (table[at + 1] !== 0) continue;
    table[at] = high;
    table[at + 1] = low;
    return true;
  }
}

/**
 * Returns a function that adds a hash to a set and says whether it was new. A `Set` ends at 2²⁴
 * entries. This one takes about 12 bytes an entry, and grows a shard at a time, so that it is
 * never in memory twice.
 */
export function hashSet(): (hash: Hash) => boolean {
  const shards = Array.from({ length: 1 << shardBits }, () => new Uint32Array(64));
  const sizes = new Uint32Array(shards.length);
  return ({ high, low }) => {
    const shard = high >>> (32 - shardBits);
    const table = shards[shard]!;
    if (!insert(table, high, low || 1)) return false;
    const slots = table.length / 2;
    if (++sizes[shard]! > 0.8 * slots) {
      const grown = new Uint32Array(2 * Math.ceil(1.4 * slots));
      for (let at = 0; at < table.length; at += 2) {
        if (table[at + 1] !== 0) insert(grown, table[at]!, table[at + 1]!);
      }
      shards[shard] = grown;
    }
    return true;
  };
}
