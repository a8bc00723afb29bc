import { readFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { describe, expect, it } from 'vitest';
import { fixture } from '../../../test/scratch.ts';
import { readRecords } from '../src/formats/tables/records.ts';
import { readFormulas, readOperatorTrees, sampleCorpus } from '../src/index.ts';
import { collect, fileWith, folderWith } from './scratch.ts';

const { raw } = String;
const read = (name, content, options) => collect(readFormulas([fileWith(name, content)], options));

async function told(path, options) {
  const notices = [];
  const onNotice = (message) => notices.push(message);
  const formulas = await collect(readFormulas([path], { ...options, onNotice }));
  return { formulas, notices: notices.join('\n') };
}

const mathml = '<mi>z</mi>';
const annotated = (tex) =>
  `<semantics>${mathml}<annotation encoding="application/x-tex">${tex}</annotation></semantics>`;

describe('a web page', () => {
  it.each([
    ['alttext', `<span class="math-container"><math alttext="a&lt;b">${mathml}</math></span>`],
    ['a prefix', `<m:math alttext="a&lt;b"><m:mi>z</m:mi></m:math>`],
    ['a bare container', '<span class="math-container" id="1">$a<b$</span> for $5 or $x$'],
    ['LaTeXML', `<math class="ltx_Math" alttext="a%\n&lt;b">${annotated('a%\n&lt;b')}</math> $x$`],
    ['KaTeX', `<span class="katex"><math>${annotated('a&lt;b')}</math><span>$z$</span></span>`],
    [
      'MathJax 2',
      `<span class="MathJax_Preview">$z$</span><span class="MathJax"><math>${mathml}</math></span><script type="math/tex; mode=display">% <![CDATA[\na<b %]]></script>`,
    ],
    ['MathJax 4', `<mjx-container><g data-latex="a<b"><g data-latex="a"/></g></mjx-container>`],
    [
      'Wikipedia',
      raw`<span class="mwe-math-element"><math alttext="{\displaystyle a<b}">${mathml}</math><img class="mwe-math-fallback-image-inline" alt="{\displaystyle a<b}"></span>`,
    ],
    ['Pandoc', raw`<span class="math inline">\(a&lt;b\)</span><pre>$z$</pre>`],
    ['Sphinx', raw`<div class="math"><span class="eqno">(1)</span>\[a&lt;b\]</div>`],
    ['an author who does not escape', '$a<b$'],
    ['an image', '<img class="latex" alt="a&lt;b"><img alt="z=1">'],
    [
      'a journal',
      raw`<inline-formula><tex-math><![CDATA[\documentclass{x}\begin{document}$$a<b$$\end{document}]]></tex-math><mml:math>${mathml}</mml:math></inline-formula>`,
    ],
  ])('gives the formula of %s once', async (_, markup) => {
    expect(await told(fileWith('a.html', `<p>Let ${markup} hold.</p>`))).toEqual({
      formulas: ['a<b'],
      notices: '',
    });
  });

  it("joins LaTeXML's lines as TeX does, and keeps the order of the text", async () => {
    const page = raw`\(p\) <math alttext="\alpha% x+1% 2\%\right% ]"></math> $q$`;
    expect(await read('a.html', page)).toEqual(['p', raw`\alpha x+12\%\right]`, 'q']);
  });

  it('reads the character references that were typeset with a formula', async () => {
    const page = '<math alttext="f&amp;#39;(x)&amp;lt;2&amp;#215;y"></math>';
    expect(await read('a.html', page)).toEqual(["f'(x)<2×y"]);
  });

  it("leaves none of LaTeXML's internals, and no part of the page", async () => {
    const page = [
      raw`p+1=\qvar@construct{$}\par`,
      raw`\@@eqnarray$a$&amp;$=$&amp;$b$`,
      raw`q\parallel r$ \par\end{document}`,
      '&lt;/li&gt;&lt;li&gt;',
    ].map((tex) => `<math alttext="${tex}"></math>`);
    expect(await read('a.html', page.join(''))).toEqual([
      'p+1=?',
      raw`\begin{eqnarray}a&=&b\end{eqnarray}`,
      raw`q\parallel r`,
    ]);
  });

  it('counts the formulas that come without their TeX', async () => {
    const page = `<math>${mathml}</math><mjx-container><math alttext="z squared plus one">${mathml}</math></mjx-container><span class="math inline"><em>z</em></span>`;
    expect(await told(fileWith('a.html', page))).toEqual({
      formulas: [],
      notices: expect.stringContaining('without their TeX: 3.'),
    });
  });
});

const cell = (cell_type, source, more) => ({ cell_type, source, metadata: {}, ...more });
const documents = {
  'a.qmd':
    '---\ntitle: "On $\\\\alpha$"\nparams:\n  cost: $a$\n---\n\n```{r}\nfit$a + fit$b\n```\n\n::: {.callout-note}\nWith `r fit$a` and $m = `r fit$b`$:\n$$\nb+1\n$$ {#eq-b}\n:::\n\n```{theorem}\n$c$\n```',
  'a.md':
    '[link](https://a.org/$z$) <code>$z$</code> \\\\( \\\\alpha \\\\)\n\n```{math}\n:label: b\n\nb+1\n```\n\n````{note}\n{math}`c`\n```sh\n$z$\n```\n````',
  'a.ipynb': JSON.stringify({
    nbformat: 4,
    cells: [
      cell('markdown', ['So $\\al', 'pha$\n', '`$z$`']),
      cell('code', 'title("$z$")', {
        outputs: [
          { output_type: 'stream', text: ['$z$'] },
          { data: { 'text/plain': '$z$', 'text/latex': ['$b+1$'] } },
          { data: { 'text/html': '', 'text/markdown': '$z\n: 1\n$y', 'text/latex': '$z$' } },
        ],
      }),
      cell('raw', '$z$'),
      cell('code', '%%latex\n\\[c\\]'),
    ],
  }),
  'a.rst':
    'It is $z$ or ``:math:`z```, and :math:`\\alpha`::\n\n  :math:`z`\n\n.. not :math:`z`\n\n   nor :math:`z`\n\n.. code-block:: rst\n\n   .. math:: z\n\n.. note::\n\n   .. math::\n      :label: b\n\n      b+1\n\n      c\n\n   No more.',
  'a.org':
    '#+TITLE: On $\\alpha$\n* COMMENT Old\n** $z$\n* New\n:PROPERTIES:\n:COST: $z$\n:END:\n# $z$\n: $z$\n#+BEGIN_SRC sh\necho $z$\n#+END_SRC\n#+TBLFM: $3=$1*$2\nSee =$z$= and ~$z$~, \\[b+1\\]\n#+begin_quote\n\\(c\\)\n#+end_quote',
  'a.wiki':
    '<!-- <math>z</math> --><nowiki><math>z</math></nowiki> $z$ <nowiki/><math>\\alpha</math>\n:<MATH display=block>b+1\n</math><math chem>H2O</math><syntaxhighlight lang="x"><math>z</math></syntaxhighlight>{{tmath|1=c}}',
  'a.xml': `<mediawiki><siteinfo><base>https://en.wikipedia.org/wiki/A</base></siteinfo>${[
    [0, '&lt;math&gt;\\alpha&lt;/math&gt;'],
    [0, '$z$'],
    [10, '&lt;math&gt;z&lt;/math&gt;'],
    [1, '&lt;math&gt;z&lt;/math&gt;</text></revision><revision><text>{{tmath|b+1}}{{tmath|c}}'],
  ]
    .map(([ns, text]) => `<page><ns>${ns}</ns><revision><text>${text}</text></revision></page>`)
    .join('')}</mediawiki>`,
};

describe('each kind of document gives its formulas, and nothing from code or comments', () => {
  const three = [raw`\alpha`, 'b+1', 'c'];
  it.each(Object.entries(documents))('%s', async (name, content) => {
    expect(await read(name, content)).toEqual(three);
    expect(await read(name, `\uFEFF${content.replaceAll('\n', '\r\n')}`)).toEqual(three);
    expect(await read('no-extension', content)).toEqual(three);
  });

  it('reads a dump of several bzip2 streams, and a wiki that uses dollars', async () => {
    const dump = fixture('readers/pages.xml-p1p2.bz2');
    expect(await collect(readFormulas([dump]))).toEqual(['a<b', 'c^2']);
    expect(await read('a.wiki', 'Let $x$ be <nowiki>$z$</nowiki>.')).toEqual(['x']);
  });

  it("follows reStructuredText's default role", async () => {
    const text = '`z`\n\n.. default-role:: math\n\n`a\n+ b`, `z`_, :ref:`z` and `c`:math:';
    expect(await read('a.rst', text)).toEqual(['a + b', 'c']);
  });

  it('applies the macros that a note defines', async () => {
    const note = fileWith(
      'a.md',
      '$$\\newcommand{\\s}{a+b}$$\n\n\\newcommand{\\t}{c}\n\n$\\s=\\t$',
    );
    const { trees } = await readOperatorTrees([note]);
    expect(trees.map(({ tokens }) => tokens.map(({ text }) => text).join(''))).toEqual(['a+b=c']);
  });
});

describe('dollars', () => {
  it.each([
    'It costs $5 and $6, with $x$.',
    'From $5-$10, or US$7 to US$8: $x$.',
    'At **$5** or **$6** we have $x$.',
    'Pay **3$** for one and **4$** for two, if $x$.',
    'Pay 3 $ for one and 4 $ for two, if $x$.',
    'Pay 3$, 4$ or 5$. Then $x$.',
    'It is $5. So $x$.',
    '| $5 | $6 | $x$ |',
    'Set $HOME and $PATH, then $x$.',
    'Copy $SRC/$NAME or ${A} to ${B}, for $x$.',
    'Swap $a and $b for $x$.',
    'Take fit$a + fit$b as $x$.',
    'Put a $ before each name, as in $x$.',
    'It is $50/year. It was 5$ then. Save $$$ now. Then $x$.',
    'Use $(pwd)/$name, or $@ and $#, for $x$.',
    'In PHP $foo = $bar, and in jQuery $(".a") or $.ajax: $x$.',
    'Type echo $a $b. Or d$a + d$b for $x$.',
    '$ npm install\n$ ls -la\n\n$x$',
    'See <img src="a$b$c.png"> and \\[12\\] \\[citation needed\\] for $x$.',
  ])('are no delimiters in: %s', async (text) => expect(await read('a.md', text)).toEqual(['x']));

  it.each([
    ['the $ x + y $ of', 'x + y'],
    ['the $2n$th one', '2n'],
    ['a $2-$norm', '2-'],
    ['so $AB $and', 'AB'],
    ['in 2 $ area = 5 $ steps', 'area = 5'],
    ['of $3 sin x $is', '3 sin x'],
  ])('are delimiters in: %s', async (text, formula) => {
    expect(await read('a.md', text)).toEqual([formula]);
  });
});

describe('prose is no formula', () => {
  it.each([
    ['a.txt', 'Proof, continued\nIt follows that $x$\nholds\n'],
    ['a.txt', 'Proof\t\nIt follows that\n$$\nx\n$$\n'],
    ['a.txt', 'Formula\nThe rule is this one.\n$$\nx\n$$\n'],
    ['a.txt', 'Question, answer\nWe have it, so\nwe get, at last, $x$\nAnd so, done.\n'],
    ['a.txt', 'name: $x$\nkey: 1\nlist:\n  - a\n'],
    ['a.json', '["This is a sentence about things.", "x"]'],
    ['a.txt', 'Notes\n\nLet $x$\nThe end\n'],
    ['a.adoc', '= Trial\n:toc:\n\nПусть число $x$ будет целым\n'],
    ['a.txt', '设 $x$ 为整数\n证明如下\n'],
  ])('in %s with %j', async (name, text) => expect(await read(name, text)).toEqual(['x']));

  it('nor is code', async () => {
    await expect(read('a.R', 'x <- c(1,2)')).rejects.toThrow('a.R is code');
  });

  it('in a list of formulas, where it is counted', async () => {
    const list = ['ab+cd', 'sin x cos x', 'Hom(A,B)', 'area = base * height', 'ABCD', 'x', 'y'];
    const path = fileWith('a.txt', ['Some identities', ...list].join('\n'));
    expect(await told(path)).toEqual({ formulas: list, notices: expect.stringContaining(': 1.') });
    expect((await told(path, { as: 'lines' })).formulas).toHaveLength(list.length + 1);
  });
});

describe('fields', () => {
  const record = {
    id: 1,
    question: '$a$',
    generated_solution: '$b$\n```sh\necho $z$\n```',
    messages: [{ role: 'user', content: '$c$' }],
    says: 'So $d$.',
    eq: 'e=1',
  };
  const path = () => fileWith('a.jsonl', JSON.stringify(record));

  it('are read by their words, and the others are named', async () => {
    expect(await told(path())).toEqual({
      formulas: ['a', 'b', 'c'],
      notices: expect.stringContaining('Fields passed over: role, id, says, eq.'),
    });
  });

  it('are those that the user names, in any format', async () => {
    const fields = ['Says', 'eq', 'typo'];
    const columnData = ['says', 'eq'].map((name) => ({ name, data: [record[name]] }));
    for (const file of [
      path(),
      fileWith('a.csv', 'text,says,eq\n$z$,So $d$.,e=1\n,No idea,'),
      fileWith('a.xml', '<rows><row text="$z$" says="So $d$."><eq>e=1</eq></row></rows>'),
      fileWith('a.parquet', Buffer.from(parquetWriteBuffer({ columnData }))),
    ]) {
      expect(await told(file, { fields })).toEqual({
        formulas: ['d', 'e=1'],
        notices: expect.stringContaining('No file has a field named typo.'),
      });
    }
    await expect(told(path(), { fields: ['typo'] })).rejects.toThrow('has no field named typo');
  });
});

describe('a workbook', () => {
  const path = fixture('readers/lemmas.xlsx');
  const formulas = ['x^2 + 1', raw`\frac{a}{b}`, 'y=2'];

  it('gives the formulas of every sheet, also from a zip or under another name', async () => {
    expect(await told(path)).toEqual({
      formulas,
      notices: expect.stringMatching(/"Notes" of .*\n.*id, text\..*\n.*dates of them: 1\./),
    });
    expect(await read('a.zip', zipSync({ 'a.xlsx': readFileSync(path) }))).toEqual(formulas);
    expect(await read('a.bin', readFileSync(path), { as: 'xlsx' })).toEqual(formulas);
  });

  it('gives records with their rows', async () => {
    const skipped = [];
    const records = await collect(
      readRecords(path, ['text'], { onSkipped: (message) => skipped.push(message) }),
    );
    expect(records.map(({ sheet, line, fields }) => [sheet, line, fields.id, fields.text])).toEqual(
      [
        ['Lemmas', 4, '1.1', 'If $a<b$\nthen'],
        ['Lemmas', 6, '2', 'Always'],
        ['Lemmas', 8, '3', ''],
        ['More', 2, 'four', 'So $y=2$.'],
      ],
    );
    expect(skipped).toEqual([expect.stringContaining('sheet "Notes" has no column')]);
  });
});

it("counts a folder's files that are not opened", async () => {
  const files = { 'a.Rmd': '$x$', 'b.png': '', 'c.png': '', 'README.md': '', '.hidden': '' };
  expect((await told(folderWith(files))).notices).toContain('over: 3 (2 .png, 1 README)');
});

it('skips and counts lines far past the limit, whether or not they are held', async () => {
  const short = Array.from({ length: 21 }, (_, at) => `x+${at}`);
  const lines = ['x+'.repeat(4.3e6), ...short, 'x+'.repeat(2e5)];
  const { counts } = await sampleCorpus({ paths: [fileWith('a.txt', lines.join('\r\n'))] });
  expect(counts).toEqual({ read: 23, usable: 21, rejected: { 'too-long': 2 } });
});
