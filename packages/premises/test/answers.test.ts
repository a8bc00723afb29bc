import { describe, expect, it } from 'vitest';
import { folderWith } from '../../../test/scratch.ts';
import { answerQueries, askPremises, lookUpStatement, suggestionsText } from '../src/finder.ts';
import { readLibrary, sampleLibraryPath, trainIndex } from '../src/index.ts';
import { groupsIndex, statements } from './groups.ts';
import { everyday } from './everyday.ts';

const { raw } = String;
const index = await groupsIndex();
const ids = (all) => all.map(({ id }) => id);
const order = Object.keys(statements);
const suggestionOf = async (id, query, asked = index) =>
  (await askPremises(asked, { ...query, top: 99 })).suggestions.find((one) => one.id === id);
const tableIndex = (...texts) =>
  trainIndex({
    statements: texts.map((text, at) => ({ id: `s${at}`, text })),
    citations: texts.map(() => []),
  });

describe('a place in the library', () => {
  const text = 'The kernel of a homomorphism of abelian groups is abelian.';

  it.each([
    [{ id: 'lem:kernel' }, 'lem:kernel'],
    [{ text, before: 'thm:lagrange' }, 'thm:lagrange'],
    [{ text }, undefined],
  ])('%j gets just the earlier statements, each with a reason and a line', async (query, end) => {
    const { suggestions } = await askPremises(index, { ...query, top: 99 });
    const earlier = order.slice(0, end && order.indexOf(end));
    expect(ids(suggestions).sort()).toEqual(earlier.toSorted());
    expect(suggestions.reduce((sum, { score }) => sum + score, 0)).toBeCloseTo(1, 2);
    for (const { reasons, file, line, why } of suggestions) {
      expect([reasons.length > 0, file, line > 0]).toEqual([true, 'groups.tex', true]);
      expect(earlier).toEqual(expect.arrayContaining(ids(why.citedBy)));
    }
  });

  it('says why the first statement gets nothing', async () => {
    expect(await askPremises(index, { id: order[0] })).toMatchObject({
      suggestions: [],
      notices: ['No other statement stands before it.'],
    });
  });

  it('is refused where it is unknown, or where there is no order', async () => {
    await expect(askPremises(index, { id: 'thm:lagrang' })).rejects.toThrow(
      'Did you mean "thm:lagrange"?',
    );
    await expect(askPremises(tableIndex(text), { text, before: 's0' })).rejects.toThrow('no order');
  });

  it('has a statement with what it cites and what cites it', () => {
    const { premises, citedBy } = lookUpStatement(index, 'thm:lagrange');
    expect([ids(premises), ids(citedBy)]).toEqual([['def:subgroup'], ['cor:prime']]);
  });
});

describe('copies', () => {
  const lagrange = statements['thm:lagrange'];

  it.each([
    lagrange,
    lagrange.slice(0, -1),
    lagrange.replaceAll(' ', '\r\n  '),
    lagrange.replaceAll('G', 'K').replaceAll('H', raw`\Lambda`),
    lagrange.replaceAll(raw`\ord{G}`, '|G|').replace(/\$(.*?)\$/g, raw`\($1\)`),
    lagrange.replace('Let $H$ be', 'Suppose that $H$ is'),
    lagrange.replace('Then', 'Then we\n have'),
    lagrange.replace('subgroup', 'subgruop'),
    raw`\begin{lemma}[Mine]\label{mine}${'\n% to do\n'}${lagrange}\end{lemma}`,
  ])('%j is already stated, and not its own premise', async (text) => {
    for (const before of [undefined, 'lem:hom']) {
      const { alreadyStated, suggestions, notices } = await askPremises(index, { text, before });
      expect(alreadyStated).toMatchObject([{ id: 'thm:lagrange', exact: text === lagrange }]);
      expect(notices).toEqual([expect.stringMatching(/already stated as thm:lagrange \(groups/)]);
      expect(ids(suggestions)).not.toContain('thm:lagrange');
    }
  });

  it.each([
    [lagrange.replace('divides', 'exceeds'), 'has "divides" in place of "exceeds"'],
    [lagrange.replace('finite', 'infinite'), 'has "finite" in place of "infinite"'],
    [lagrange.replace('finite ', ''), 'also has "finite"'],
    [lagrange.replace('a subgroup', 'not a subgroup'), 'lacks "not"'],
    [lagrange.replace(/\{H\}(.*)\{G\}/, '{G}$1{H}'), 'in another order'],
  ])('%j says something else', async (text, difference) => {
    const { alreadyStated, suggestions, notices } = await askPremises(index, { text });
    expect(alreadyStated).toEqual([]);
    expect(notices).toEqual([expect.stringMatching(`close to thm:lagrange.*${difference}`)]);
    expect(ids(suggestions)).toContain('thm:lagrange');
  });

  it('keep a letter that names something', async () => {
    const named = tableIndex('The type $W_s(A)$ is a proposition.');
    const copies = async (text) => ids((await askPremises(named, { text })).alreadyStated);
    expect(await copies('The type $W_s(B)$ is a proposition.')).toEqual(['s0']);
    expect(await copies('The type $W_d(A)$ is a proposition.')).toEqual([]);
  });

  it('of a statement that is asked for by its id are the others', async () => {
    const twice = tableIndex(
      'Every field is a ring.',
      'Each field is a ring',
      'A ring has a unit.',
    );
    expect(ids((await askPremises(twice, { id: 's1' })).alreadyStated)).toEqual(['s0']);
    expect((await askPremises(twice, { id: 's2' })).notices).toEqual([]);
  });
});

it('everyday sentences are weak matches, and statements that the library lacks are not', async () => {
  const { statements: all } = await readLibrary([sampleLibraryPath]);
  const isHeldOut = (_, at) => at % 8 === 7;
  const texts = all.map(({ text }) => text);
  const rest = tableIndex(...texts.filter((text, at) => !isHeldOut(text, at)));
  const warned = async (asked) => {
    const answers = await Promise.all(asked.map((text) => askPremises(rest, { text, top: 1 })));
    return asked.filter((_, at) => answers[at].notices.join().includes('weak match'));
  };
  const sentences = everyday.filter((text) => text !== 'This is a test');
  expect(await warned(sentences)).toEqual(sentences);
  const own = [
    'compact space',
    '$u v = v u$',
    'In a group $K$ with $u^2 = e$, we have $u v = v u$.',
  ];
  expect(await warned([...texts.filter(isHeldOut), ...own])).toEqual([]);
});

describe('a reason', () => {
  it('shows a shared formula with its variables renamed', async () => {
    const { why, reasons } = await suggestionOf('def:abelian', { text: 'If $u v = v u$, stop.' });
    expect(why.formula).toEqual({ conjecture: 'u v = v u', premise: 'a b = b a', renamed: true });
    expect(reasons).toContain('Shares the formula $u v = v u$, with other variables: $a b = b a$');
  });

  it('sees through macros, and keeps the variables apart', async () => {
    const hom = await suggestionOf('lem:hom', { text: raw`Is $\mathrm{Hom}(G, A)$ finite?` });
    expect(hom.why.formula).toMatchObject({ premise: raw`\Hom(G, A)`, renamed: false });
    const other = await suggestionOf('def:abelian', { text: 'If $u v = u w$, stop.' });
    expect(other.why.formula).toBeUndefined();
  });

  it('has no filler', async () => {
    const filler = raw`Then there exist $x_1, \ldots, x_n \in X$ and $f' : X' \to Y$, each of which we call a`;
    const pair = tableIndex(`${filler} root.`, `${filler} pole.`);
    const { why } = await suggestionOf('s0', { text: `For a polynomial: ${filler} root.` }, pair);
    expect([why.shares, why.formula]).toEqual([['root'], undefined]);
  });

  it('names a reference, a neighbour and its citations, in a terminal too', async () => {
    const text = raw`The group of Corollary~\ref{cor:prime} is simple.`;
    const query = { text, before: 'lem:hom' };
    expect(suggestionsText([await suggestionOf('cor:prime', query)])).toMatch(
      /refers to it\n {3}Stands just before[^]*\n {3}At groups\.tex:\d+$/,
    );
    expect((await suggestionOf('thm:lagrange', query)).reasons).toContain(
      'Cited nearby by [cor:prime]',
    );
  });
});

describe('a file of queries', () => {
  async function answersTo(content) {
    const answers = [];
    const path = `${folderWith({ 'q.jsonl': content })}/q.jsonl`;
    for await (const answer of answerQueries(index, path, { top: 2 })) answers.push(answer);
    return answers;
  }
  const queries = [
    { id: 7, text: 'A finite abelian group has a cyclic subgroup.', before: 'cor:prime' },
    { id: 'cor:prime' },
  ];
  const lines = (all) => all.map((query) => JSON.stringify(query)).join('\r\n\r\n');

  it('gets the answers of single queries, however it was saved', async () => {
    const expected = [];
    for (const query of queries) {
      const { suggestions } = await askPremises(index, { ...query, top: 2 });
      expected.push({ id: query.id, suggestions });
    }
    expect(await answersTo(Buffer.from(`\ufeff${lines(queries)}`, 'utf16le'))).toEqual(expected);
  });

  it.each([
    [{ id: 'nowhere' }, 'No statement has the id "nowhere"'],
    [{ text: 'A group' }, 'has no "id"'],
    [{ id: 'q', text: '' }, 'is empty'],
    [{ id: 'q', text: 'A $group' }, 'unclosed'],
    [{ id: 'q', text: 'A group', after: 'def:group' }, '"after" is not read'],
    [{ id: 'cor:prime', before: 'def:group' }, 'Give its "text" too'],
  ])('goes on after %j, and names its line', async (query, message) => {
    const [, failed, last] = await answersTo(lines([queries[0], query, queries[1]]));
    expect(failed.error).toMatch(new RegExp(`q.jsonl, line 3: .*${message}`));
    expect([failed.suggestions.length, last.suggestions.length]).toEqual([0, 2]);
  });

  it('is refused whole if it is not JSON Lines', async () => {
    await expect(answersTo('{"id": "a"}\nA group')).rejects.toThrow('line 2: not valid JSON');
    await expect(answersTo('\n')).rejects.toThrow('holds no query');
  });
});
