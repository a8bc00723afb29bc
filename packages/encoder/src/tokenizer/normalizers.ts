import { byteSpeller } from './library.ts';
import { patternOf } from './patterns.ts';
import type { Step } from './tokenizer-format.ts';
import { bytewise, prefixed, replaced, type Tracked } from './tracked.ts';

export type Normalizer = (input: Tracked) => Tracked;

/** A character with its marks, or a Korean syllable in its parts: all that may compose. */
const cluster = /.[\p{M}\u1160-\u11ff\p{Join_Control}\uff9e\uff9f]*/gsu;
/** The same, with the older Korean letters that NFKC turns into those parts. */
const compatibleCluster = /.[\p{M}\u1160-\u11ff\u3131-\u318e\p{Join_Control}\uff9e-\uffdc]*/gsu;
/** What Python looks up as one. A control character takes no marks, and CR LF is one line end. */
const grapheme = new RegExp(
  String.raw`\r\n|(?!\p{Join_Control})[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|${cluster.source}`,
  'gsu',
);
const nmtSpace = /[\t\n\f\r\u1680\u200b-\u200f\u2028\u2029\u2581\ufeff\ufffd]/;
const nmtDropped = /(?![\0\x80-\x8e\x90-\x9e])\p{Cc}/u;
const ideograph =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/u;

function each(unit: RegExp, change: (text: string) => string): Normalizer {
  const known = new Map<string, string>();
  const remembered = (text: string): string =>
    known.get(text) ?? known.set(text, change(text)).get(text)!;
  return (input) => replaced(input, unit, remembered);
}

/** `each`, but quick on formulas: it passes over the printable ASCII that `change` leaves alone. */
function eachCharacter(change: (text: string) => string, unit?: RegExp): Normalizer {
  const printable = Array.from({ length: 95 }, (_, at) => String.fromCharCode(32 + at));
  const kept = printable.filter((text) => change(text) === text).join('');
  const other = new RegExp(`[^${kept.replace(/[\\\]^-]/g, '\\$&')}]`, 'gu');
  const normalize = each(unit ?? other, change);
  return (input) => (input.text.search(other) < 0 ? input : normalize(input));
}

function bertCharacter(step: Step, text: string): string {
  if (step.clean_text && /(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]/u.test(text)) return '';
  if (step.clean_text && /\s/.test(text)) return ' ';
  const spaced = step.handle_chinese_chars && ideograph.test(text) ? ` ${text} ` : text;
  const plain =
    (step.strip_accents ?? step.lowercase)
      ? spaced.normalize('NFD').replace(/\p{Mn}/gu, '')
      : spaced;
  return step.lowercase ? plain.toLowerCase() : plain;
}

function nmtCharacter(text: string): string {
  if (nmtSpace.test(text)) return ' ';
  return nmtDropped.test(text) ? '' : text;
}

function unicodeForm(form: string): Normalizer {
  const normalize = each(form === 'NFKC' ? compatibleCluster : cluster, (text) =>
    text.normalize(form),
  );
  return (input) => (input.text.normalize(form) === input.text ? input : normalize(input));
}

/**
 * SentencePiece's table of replacements: the size of a double-array trie over UTF-8, the trie, and
 * the replacements, each ended by a zero. As in Python, the shortest entry that matches wins.
 */
function characterMap(base64: string): (text: string) => string {
  const table = Buffer.from(base64, 'base64');
  if (table.length === 0) return (text) => text;
  const strings = table.subarray(4 + table.readUInt32LE(0));
  const unitAt = (node: number): number => table.readUInt32LE(4 + 4 * node);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 512) >>> 6);
  function lookUp(text: string): string | undefined {
    let node = offsetOf(unitAt(0));
    for (const byte of Buffer.from(text)) {
      const unit = unitAt((node ^= byte));
      if (byte === 0 || (unit & 0x800000ff) !== byte) break;
      node ^= offsetOf(unit);
      if (unit & 256) {
        const start = unitAt(node) & 0x7fffffff;
        return strings.toString('utf8', start, strings.indexOf(0, start));
      }
    }
    return undefined;
  }
  return (text) =>
    (Buffer.byteLength(text) < 6 ? lookUp(text) : undefined) ??
    Array.from(text, (part) => lookUp(part) ?? part).join('');
}

function normalizerOf(step: Step): Normalizer {
  switch (step.type) {
    case 'BertNormalizer':
      return eachCharacter((text) => bertCharacter(step, text));
    case 'Lowercase':
      return eachCharacter((text) => text.toLowerCase());
    case 'StripAccents':
      return each(/\p{M}/gu, () => '');
    case 'NFC':
    case 'NFD':
    case 'NFKC':
    case 'NFKD':
      return unicodeForm(step.type);
    case 'Nmt':
      return eachCharacter(nmtCharacter);
    case 'ByteLevel': {
      const spell = byteSpeller();
      return (input) => bytewise(input, spell);
    }
    case 'Precompiled':
      return eachCharacter(characterMap(step.precompiled_charsmap ?? ''), grapheme);
    case 'Prepend':
      return (input) => prefixed(step.prepend!, input);
    case 'Strip': {
      const ends = [
        step.strip_left && '^\\p{White_Space}+',
        step.strip_right && '\\p{White_Space}+$',
      ];
      return each(new RegExp(ends.filter(Boolean).join('|'), 'gu'), () => '');
    }
    case 'Replace':
      return each(patternOf(step), () => step.content!);
    default:
      throw new Error(`its normalizer ${step.type} is not supported`);
  }
}

/** The library's normalizers return bare text, from which no offsets can be had. */
export function normalizerChain(steps: readonly Step[]): Normalizer {
  const normalizers = steps.map(normalizerOf);
  return (input) => normalizers.reduce((text, normalize) => normalize(text), input);
}
