import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { parquetWriteBuffer } from 'hyparquet-writer';
import tar from 'tar-stream';
import { describe, expect, it } from 'vitest';
import { readFormulas, readOperatorTrees } from '../src/index.ts';
import { collect, fileWith, folderWith } from './scratch.ts';

const { raw } = String;
const read = (name, content, as) => collect(readFormulas([fileWith(name, content)], { as }));
const three = ['f(x,y)<1', raw`\frac{a}{b} + c`, raw`\$5`];
const [first, second, third] = three;
const prose = `Let $${first}$ cost \\$2 or 5%, so \\[\n\\frac{a}{b}\n  + c\\] and \\(${third}\\).`;
const escaped = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const spans = `<p><span class="math-container" id="1">$${first}$</span> for $2 <span class="math-container">$$<span class="math-container" id="2">${second}</span>$$</span> <span class="math-container" id="3">${third}</span></p>`;
const problem = {
  problem: `If $${first}$ [asy] label("$A$"); [/asy]`,
  level: '$1$',
  solution: `$$${second}$$ is $${third}$`,
};
const parquet = (columns) =>
  Buffer.from(
    parquetWriteBuffer({
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data, type: 'STRING' })),
      rowGroupSize: 2,
    }),
  );
const zip = (files, level = 6) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])),
    { level },
  );

function tarOf(files) {
  const pack = tar.pack();
  for (const [name, content] of Object.entries(files)) pack.entry({ name }, content);
  pack.finalize();
  return buffer(pack);
}

const files = {
  'lines.txt': `% a list\n${first} % the first\n\n  \\frac{a}{b}   + c\\ \n${third}`,
  'dollars.txt': `$${first}$\n\\[${second}\\]\n$$\\begin{equation} ${third} \\end{equation}$$\n`,
  'sheet.txt': `No\tFormula\n${three.map((formula) => `1\t${formula}\n`).join('')}`,
  'prose.txt': `This line has no formula.\n${prose}\nAnd this one has none either.`,
  'v1.tsv': `id\tpost_id\tthread_id\ttype\tformula\n1\t2\t3\ttitle\tf(x,y)&lt;1\n2\t2\t3\tanswer\t"\\frac{a}{b}\n+ c"\n3\t2\t3\tanswer\t${third}\n`,
  'v3.tsv': `id\tpost_id\tthread_id\ttype\tcomment_id\told_visual_id\tvisual_id\tissue\tformula\n${three.map((formula) => `1\t2\t3\tanswer\t\t4\t5\t\t${formula}\n`).join('')}`,
  'questions.csv': `question_id,title,body,tags\n1,No math,"${prose}",$tag$\n`,
  'sheet.csv': `sep=;\nMy formulas;\n\nNo;LaTeX\n1;$${first}$\n;\n2;${second}\n3;${third}\n`,
  'column.csv': `Formula\n${first}\n"${second}"\n${third}\n`,
  'html.csv': `Body\n"<p>$f(x,y)&lt;1$ <code>$no$</code></p><p>$$${second}$$ $${third}$</p>"\n`,
  'problem.json': JSON.stringify(problem, null, 2),
  'problems.jsonl': `${JSON.stringify(problem)}\n\n{"problem": null}\n`,
  'rows.json': three.map((formula) => JSON.stringify({ formula, text: '$no$' })).join('\n'),
  'array.jsonl': JSON.stringify([{ solution: problem.solution, ...problem }], null, 2),
  'list.json': JSON.stringify(three),
  'by-id.json': JSON.stringify({ 7: prose }),
  'nested.json': JSON.stringify({ data: [{ id: 1, text: prose }] }),
  'posts.xml': `<?xml version="1.0"?>\n<posts>\n<row Id="1" Title="None" Body="${escaped(spans)}" Tags="$no$"/>\n</posts>`,
  'topics.xml': `<Topics><Topic><Question>${escaped(spans)}</Question><Tags>$no$</Tags></Topic></Topics>`,
  'page.html': `<html><script>$(a); $(b)</script><p>${escaped(prose)}</p></html>`,
  'formulas.parquet': parquet({ id: ['1', '2', '3'], latex: three }),
  'problems.parquet': parquet({ problem: [problem.problem], solution: [problem.solution] }),
  'notes.md': `# Use \`$HOME/$USER\`\n<!-- $no$ -->\n$\`${first}\`$\n\`\`\`sh\necho $a\n\necho $b$\n\`\`\`\n\`\`\`math\n${second}\n\`\`\`\n> $$\n> ${third}\n> $$\n`,
  'paper.tex': raw`\documentclass{article}
\newcommand{\name}[1]{$#1$}
\def\be{\begin{equation}} \newcommand\ee{\end{equation}}
\newenvironment{shown}{\[}{\]}
\let\ifdraft\iffalse \DeclarePairedDelimiter{\abs}{|}{|}
\begin{document}
In 5\% of cases $${first}$ holds.\\[2pt] % not $this$
\verb|$no$| \url{a%20b} \iffalse $no$ \fi
\begin{verbatim}
$no$

$no$
\end{verbatim}
\be \frac{a}{b} % a $ in a comment
% another
  + c \ee and $${third}$
\end{document}
$no$`,
};

describe('every format gives the same three formulas', () => {
  it.each(Object.entries(files))('%s', async (name, content) => {
    expect(await read(name, content)).toEqual(three);
    expect(await read(`${name}.gz`, gzipSync(content))).toEqual(three);
    if (typeof content !== 'string') return;
    const windows = Buffer.from(`\uFEFF${content.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(await read(name.toUpperCase(), windows)).toEqual(three);
  });

  it.each([
    'v3.tsv',
    'questions.csv',
    'problems.jsonl',
    'posts.xml',
    'paper.tex',
    'formulas.parquet',
  ])('%s without its extension', async (name) =>
    expect(await read('data', files[name])).toEqual(three),
  );
});

describe('the choice of a format', () => {
  it.each(Object.entries(files))('`as` overrides the extension for %s', async (name, content) => {
    const as = name === 'sheet.txt' ? 'tsv' : name.split('.')[1];
    expect(await read(as === 'xml' ? 'a.csv' : 'a.xml', content, as)).toEqual(three);
  });

  it('reads bare formulas named .tex and JSON named .csv, unless `as` says otherwise', async () => {
    expect(await read('a.tex', three.join('\n'))).toEqual(three);
    expect(await read('a.tex', three.join('\n'), 'tex')).toEqual([]);
    expect(await read('a.csv', files['problems.jsonl'])).toEqual(three);
  });

  it('lets `as` say whether a text is running text', async () => {
    expect(await read('a.txt', 'So $x$\ny\n', 'prose')).toEqual(['x']);
    expect(await read('a.tex', 'for all real x', 'lines')).toEqual(['for all real x']);
  });

  it('takes no heading for the header of a table', async () => {
    const text = 'Problem\nShow that the bound $a<b$ holds.\nProof\nNote that the gap is $b-a>0$.';
    expect(await read('a.txt', text)).toEqual(['a<b', 'b-a>0']);
    expect(await read('a.txt', text.slice(8))).toEqual(['a<b', 'b-a>0']);
  });

  it('refuses an unknown format', async () => {
    await expect(read('a.txt', 'x', 'doc')).rejects.toThrow('no format named "doc"');
  });
});

describe('Markdown', () => {
  it.each([
    ['indented code', 'Type\n\n    cp $from/$to .\n\nfor $n$.', ['n']],
    ['a fence that opens an item', '- ```sh\n  cp $a/$b\n\n  ```\n- $n$', ['n']],
    ['an indented display formula', 'So\n\n    $$a+b$$\n\nfor $n$.', ['a+b', 'n']],
    ['an indented paragraph of an item', '1.  First\n\n    $n$', ['n']],
    ['an admonition', '!!! note\n\n    $n$\n\n    ```\n    $a/$b\n    ```', ['n']],
    ['an indent within a formula', '$$\n\n    a+b\n\n$$', ['a+b']],
    ['a ">" within a formula', '$$\na\n> b\n$$\n', ['a > b']],
    ['a "-" within a formula', 'So $$a\n- b\n$$ and $c$', ['a - b', 'c']],
    ['a bar in a table', '| p |\n|---|\n| $a\\|b$ |\n\n$\\|v\\|$', ['a|b', '\\|v\\|']],
    ['dollars within a formula', '$\\$5$, $x \\text{ if $y$}$', ['\\$5', 'x \\text{ if $y$}']],
  ])('reads %s', async (_, text, formulas) => expect(await read('a.md', text)).toEqual(formulas));

  it('keeps what is indented in running text', async () => {
    expect(await read('a.txt', 'We know that\n\n    $a=b$\n\nholds for all of them.')).toEqual([
      'a=b',
    ]);
  });

  it('cuts a long document outside its code', async () => {
    const section = `$x$\n\n~~~\n${`$no$ ${'.'.repeat(90)}\n\n`.repeat(400)}~~~\n\n`;
    expect(await read('a.md', section.repeat(40))).toEqual(Array(40).fill('x'));
  });
});

describe('lines', () => {
  it.each([
    raw`x \text{ if $y$ is odd}`,
    raw`\begin{pmatrix}a\\[2pt]b\end{pmatrix}`,
    raw`A=\begin{cases}1\end{cases}`,
    '{a+b}^2',
    '[0,1]',
    'sin x cos x',
    '5% + 10%',
    'a % b = c',
    '<a,b>',
  ])('keeps %s whole', async (line) => expect(await read('a.txt', line)).toEqual([line]));
});

it('tells prices from formulas', async () => {
  expect(await read('a.md', 'It costs $5 or $1,200.50, so take $2 x$ and $3 $.')).toEqual([
    '2 x',
    '3',
  ]);
});

describe('folders and archives', () => {
  const members = {
    'README.txt': 'About $this$.',
    'figure.png': '\0'.repeat(200_000),
    '__MACOSX/._2.json': '\0\0',
    'train/2.json': JSON.stringify({ problem: `$${first}$` }),
    'train/10.tex': `$${second}$\\end{document}${'\n'.repeat(200_000)}`,
    'train/info.json': '{"rows": 2}',
    'z.txt.gz': gzipSync(third),
  };

  it('reads their formulas in order, and tells of what it passes over', async () => {
    const packed = await tarOf(members);
    for (const path of [
      folderWith(members),
      fileWith('a.zip', zip(members)),
      fileWith('a.tar', packed),
      fileWith('a.tgz', gzipSync(packed)),
      fileWith('a.zip.gz', gzipSync(zip({ 'inner.tar': packed }))),
    ]) {
      const skipped = [];
      const onSkipped = (message) => skipped.push(message);
      expect(await collect(readFormulas([path], { onSkipped }))).toEqual(three);
      expect(skipped).toEqual([expect.stringContaining('info.json has no field of formulas')]);
    }
  });

  it('refuses damaged ones', async () => {
    const stored = Buffer.from(zip({ 'a.txt': 'x+1' }, 0));
    await expect(read('a.zip', stored.subarray(0, 50))).rejects.toThrow(
      'a.zip is a damaged archive',
    );
    stored.write('2', stored.indexOf('x+1') + 2);
    await expect(read('a.zip', stored)).rejects.toThrow('a.txt fails its checksum');
    const cut = (await tarOf({ 'a.txt': 'x+1\n'.repeat(999) })).subarray(0, 2000);
    await expect(read('a.tar', cut)).rejects.toThrow('a.tar is a damaged archive');
  });
});

it.each([
  ['a.csv', 'id,name\n1,x\n', 'a.csv has no column of formulas'],
  ['a.tsv', '1\t2\t3\tanswer\tx+y\n', 'a.tsv has no column of formulas'],
  ['a.tsv', 'id\tformula\n1\t<math xmlns="">\n', 'holds MathML'],
  ['a.jsonl', '{"name": "x"}\n', 'a.jsonl has no field of formulas'],
  ['a.jsonl', raw`{"formula": "\frac12"}`, /line 1: .* has a single backslash/],
  ['a.json', '{"text": ', 'a.json is not valid JSON'],
  ['a.xml', '<posts><row Body="$x$"/>', 'ends before </posts>'],
  ['a.parquet', 'PAR1 cut', 'not a Parquet file'],
  ['a.xlsx', 'PK', 'not a workbook that can be read'],
  ['a.ods', 'PK', 'Save it as .xlsx'],
  ['a.xml', '<mediawiki><page><text>x', 'ends before </text>'],
  ['a.txt.bz2', 'BZh91AY&SY cut', 'damaged bzip2 file'],
  ['a.pdf', '%PDF-1.4', 'is a PDF'],
])('refuses %s with %j', async (name, content, message) => {
  await expect(read(name, content)).rejects.toThrow(message);
});

describe('readOperatorTrees', () => {
  it('keeps the order and repeats, and lists what does not parse', async () => {
    const { trees, rejected } = await readOperatorTrees([fileWith('a.txt', 'b=c\nx(x+1\n-a\nb=c')]);
    expect(trees.map(({ latex, heads }) => [latex, heads])).toEqual([
      ['b=c', [2, 0, 2]],
      ['-a', [0, 1]],
      ['b=c', [2, 0, 2]],
    ]);
    expect(rejected).toEqual([{ latex: 'x(x+1', reason: expect.stringContaining('unclosed') }]);
  });

  it('refuses a file without formulas', async () => {
    await expect(readOperatorTrees([fileWith('a.txt', '\n')])).rejects.toThrow(
      'No formulas were found',
    );
  });
});
