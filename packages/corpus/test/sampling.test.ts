import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bottomK } from '../src/sampling/bottom-k.ts';
import { hashOf, hashSet } from '../src/sampling/hash-set.ts';
import { sampleCorpus, sampleTrees } from '../src/index.ts';
import { fileWith } from './scratch.ts';

const numbered = (count, make = (i) => `x+${i}`) =>
  Array.from({ length: count }, (_, i) => make(i));
const corpus = (...files) => ({ paths: files.map((lines) => fileWith('a.txt', lines.join('\n'))) });
const drawn = ({ splits }) =>
  Object.values(splits).flatMap((split) => split.map(({ latex }) => latex));
const sizes = ({ splits }) => Object.values(splits).map((split) => split.length);
const stored = (sample) => JSON.parse(JSON.stringify(sample));

describe('sampleCorpus', () => {
  it('counts every formula that it leaves out, by reason', async () => {
    const faulty = ['x', 'x', 'x + 1', 'x\\,+1', 'x+1', 'x(x+1', '$x+y', `${'a+'.repeat(40)}(`];
    const sample = await sampleCorpus(corpus([...faulty, ...numbered(30)]), { seed: 1 });
    expect(sample.counts).toEqual({
      read: 38,
      usable: 30,
      rejected: {
        duplicate: 3,
        'too-short': 2,
        'too-long': 1,
        'unclosed-bracket': 1,
        'unclosed-delimiter': 1,
      },
    });
    expect(sizes(sample)).toEqual([22, 4, 4]);
    expect(drawn(sample).sort()).toEqual(numbered(30).sort());
    expect(stored(sample)).toEqual(sample);
  });

  it('does not depend on the order of files or rows', async () => {
    const files = [
      numbered(300, (i) => `x +${i}`),
      numbered(400, (i) => `x+ ${i}`),
      numbered(200, (i) => `y^{${i}}`),
    ];
    const settings = { atMost: 70, seed: 3 };
    const sample = await sampleCorpus(corpus(...files), settings);
    const reversed = await sampleCorpus(corpus(...files.toReversed()), settings);
    expect(JSON.stringify(reversed)).toBe(JSON.stringify(sample));
    expect((await sampleCorpus(corpus(files.flat().reverse()), settings)).splits).toEqual(
      sample.splits,
    );
    expect(new Set(drawn(sample).map((latex) => latex.replace(' ', ''))).size).toBe(70);
  });

  it('keeps dev and test when train grows', async () => {
    const source = corpus(numbered(200));
    const small = await sampleCorpus(source, { sizes: { train: 10, dev: 4, test: 6 } });
    const large = await sampleCorpus(source, { sizes: { train: 90, dev: 4, test: 6 } });
    expect(sizes(small)).toEqual([10, 4, 6]);
    expect({ ...large.splits, train: large.splits.train.slice(0, 10) }).toEqual(small.splits);
  });

  it('draws every formula equally often over seeds, however often it occurs', async () => {
    const source = corpus([...numbered(100), ...numbered(500, () => 'x+0')]);
    const times = new Map(numbered(100).map((latex) => [latex, 0]));
    for (let seed = 0; seed < 80; seed++) {
      for (const latex of drawn(await sampleCorpus(source, { atMost: 25, seed }))) {
        times.set(latex, times.get(latex) + 1);
      }
    }
    // Each count is binomial with mean 20 and variance 15. The bounds hold 99.8% of chi-square(99).
    const statistic = [...times.values()].reduce((sum, count) => sum + (count - 20) ** 2 / 15, 0);
    expect(statistic).toBeGreaterThan(61);
    expect(statistic).toBeLessThan(149);
  });

  it('labels the built-in sample as model-written', async () => {
    const sample = await sampleCorpus({ dataset: 'sample' });
    expect(sample.corpus.modelWritten).toBe(true);
    expect(sizes(sample)).toEqual([2144, 428, 428]);
  });

  it.each([
    [[], {}, /^No formulas were found in .*a\.txt\./],
    [['x', 'a+b'], {}, /a\.txt: the sample needs 21 .* found 1 \(2 read; left out: too-short 1\)/],
    [numbered(30), { sizes: { train: 29, dev: 1, test: 1 } }, /needs 31 .* smaller sizes/],
    [numbered(30), { maxTokens: 2 }, 'maxTokens is 2. Use a whole number of 3 or more'],
    [numbered(30), { sizes: { train: 5, dev: 0, test: 1 } }, 'dev size is 0'],
  ])('explains a refusal (%#)', async (lines, settings, message) => {
    await expect(sampleCorpus(corpus(lines), settings)).rejects.toThrow(message);
  });
});

describe('sampleTrees needs only the stored sample', () => {
  it('parses formulas', async () => {
    const { test } = sampleTrees(stored(await sampleCorpus(corpus(numbered(21)))));
    expect(test).toHaveLength(3);
    for (const { latex, ...tree } of test) {
      expect(tree).toEqual({ tokens: ['x', '+', latex.slice(2)], heads: [2, 0, 2] });
    }
  });

  it('applies a macros file, and the definitions of a document', async () => {
    const formulas = numbered(21, (i) => `a+b \\is ${i}`);
    const definition = '\\newcommand{\\is}{=}\n';
    for (const source of [
      { ...corpus(formulas), macros: fileWith('macros.tex', definition) },
      corpus([definition, ...formulas]),
      { paths: [fileWith('a.tex', `${definition}$${formulas.join('$, $')}$`)] },
    ]) {
      const { train } = sampleTrees(stored(await sampleCorpus(source)));
      expect(train.map(({ heads }) => heads)).toEqual(Array(15).fill([2, 4, 2, 0, 4]));
    }
  });

  it('keeps the trees of CoNLL-U as they are given', async () => {
    const row = (id, form, head) => `${id}\t${form}\t_\t_\t_\t_\t${head}\t_\t_\t_\n`;
    const sentences = numbered(
      3000,
      (i) => `# text = (+${i}\n${row(1, '(', 0)}${row(2, '+', 1)}${row(3, i, 2)}`,
    );
    const sample = await sampleCorpus(corpus(sentences));
    expect(sample.counts).toEqual({ read: 3000, usable: 3000, rejected: {} });
    const [{ latex, ...tree }] = sampleTrees(stored(sample)).dev;
    expect(tree).toEqual({ tokens: ['(', '+', latex.slice(2)], heads: [0, 1, 2] });

    sentences[2999] = `${row(1, 'a', 0)}${row(2, 'b', 'x')}`;
    await expect(sampleCorpus(corpus(sentences))).rejects.toThrow(/a\.txt, line 14997/);
  });
});

it('bottom-k agrees with sorting everything', () => {
  const offers = fc.array(fc.tuple(fc.nat(40), fc.nat(5)), { maxLength: 200, size: 'max' });
  const property = fc.property(offers, fc.integer({ min: 1, max: 20 }), (pairs, size) => {
    const lowest = bottomK(size, (a, b) => a[1] < b[1]);
    for (const pair of pairs) {
      const rank = pair[0] >> 2;
      if (lowest.admits(rank)) lowest.offer(rank, String(pair[0] + 100), pair);
    }
    const sorted = pairs.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
    const firsts = sorted.filter(([key], at) => key !== sorted[at - 1]?.[0]);
    expect(lowest.items()).toEqual(firsts.slice(0, size));
  });
  fc.assert(property, { seed: 1 });
});

it('the hash set tells 300,000 similar formulas apart, and knows each again', () => {
  const isNew = hashSet();
  const formulas = numbered(300_000);
  expect(formulas.filter((latex) => isNew(hashOf(latex)))).toHaveLength(300_000);
  expect(formulas.filter((latex) => isNew(hashOf(latex)))).toHaveLength(0);
});
