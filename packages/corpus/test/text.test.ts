import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decode } from '../src/documents/decoding.ts';
import { fingerprintPaths } from '../src/documents/fingerprint.ts';
import { readRecords } from '../src/formats/tables/records.ts';
import { readLines, readText } from '../src/documents/text.ts';
import { collect, fileWith, folderWith } from './scratch.ts';

const text = 'café – x²\n\n€ 5\n';
const utf16 = (content) => Buffer.from(content, 'utf16le');
const saved = {
  'UTF-8': Buffer.from(text),
  'a byte-order mark': Buffer.from(`\uFEFF${text}`),
  CRLF: Buffer.from(text.replaceAll('\n', '\r\n')),
  CR: Buffer.from(text.replaceAll('\n', '\r')),
  'UTF-16 LE': utf16(`\uFEFF${text}`),
  'UTF-16 BE': utf16(`\uFEFF${text}`).swap16(),
  'UTF-32': Buffer.from(Uint32Array.from(`\uFEFF${text}`, (sign) => sign.codePointAt(0)).buffer),
  'Windows-1252': Buffer.from('caf\xe9 \x96 x\xb2\n\n\x80 5\n', 'latin1'),
};

describe('readText', () => {
  it.each(Object.entries(saved))('reads %s, gzipped too', async (_, bytes) => {
    expect(await readText(fileWith('a', bytes))).toBe(text);
    expect(await collect(readLines(fileWith('a', gzipSync(bytes))))).toEqual([
      'café – x²',
      '',
      '€ 5',
    ]);
  });

  it.each(['α + β', 'x²', '90° ± 1', 'a × b', '设 $x$ 为整数', 'see~{a~}+AGE-'])(
    'reads the short UTF-8 text %j',
    async (written) => expect(await readText(fileWith('a', written))).toBe(written),
  );

  it('reads UTF-8 that is ASCII for its first 2 MB', async () => {
    const read = await readText(fileWith('a', `${'x + y = z\n'.repeat(200_000)}90° × 2\n`));
    expect(read.slice(2_000_000)).toBe('90° × 2\n');
  });

  it('refuses late bytes of another encoding, but not a replacement character as such', async () => {
    const late = `${'x + y = z\n'.repeat(20_000)}90° × 2\n`;
    await expect(readText(fileWith('a', Buffer.from(late, 'latin1')))).rejects.toThrow(
      'a holds bytes that do not fit',
    );
    expect(await readText(fileWith('a', `${late}\uFFFD`))).toBe(`${late}\uFFFD`);
  });

  it.each([
    ['UTF-8 that it takes for Latin-2', Buffer.from('22i×elthetathetacos2cossinzisincosabab')],
    ['UTF-8 with the colours of a terminal', Buffer.from('\x1b[1m90° is a right angle')],
    ['KOI8-R', Buffer.from('f0d5d3d4d820dec9d3cccf20c2d5c4c5d420c3c5ccd9cd', 'hex')],
  ])('refuses what the decoder would guess of %s', async (_, bytes) => {
    await expect(readText(fileWith('a', bytes))).rejects.toThrow('with a byte-order mark');
  });

  it('reads a stream as it reads a file', async () => {
    const bytes = Readable.from([saved['UTF-16 LE']]);
    expect(await readText({ name: 'standard input', bytes })).toBe(text);
  });

  it('gives the same text wherever the stream is cut', async () => {
    const long = 'α😀 y\r\n'.repeat(7000);
    const encodings = fc.constantFrom(Buffer.from(long), utf16(`\uFEFF${long}`));
    const property = fc.asyncProperty(
      encodings,
      fc.integer({ min: 20, max: 60 }),
      async (bytes, step) => {
        async function* pieces() {
          for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
        }
        expect((await collect(decode(pieces(), 'a'))).join('')).toBe('α😀 y\n'.repeat(7000));
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('names the cause of a refusal', async () => {
    const folder = folderWith({
      cut: gzipSync(text).subarray(0, 20),
      image: '\x89PNG\0\0\0\rIHDR',
    });
    await expect(readText(join(folder, 'none'))).rejects.toThrow('none does not exist');
    await expect(readText(folder)).rejects.toThrow('is a folder');
    await expect(readText(join(folder, 'cut'))).rejects.toThrow('cut is a damaged gzip file');
    await expect(readText(join(folder, 'image'))).rejects.toThrow('image is not a text file');
  });
});

describe('readRecords', () => {
  const records = (content, name = 'a') => collect(readRecords(fileWith(name, content), ['text']));

  it('finds the header below a title, and numbers the lines', async () => {
    expect(await records('Text\n\n Post ID ;TEXT;\n1;"a\n""b""";\n;;\npost id;text;\n2')).toEqual([
      { line: 4, fields: { post_id: '1', text: 'a\n"b"' } },
      { line: 8, fields: { post_id: '2', text: '' } },
    ]);
  });

  it('reads back any quoted table, across many chunks', async () => {
    const cell = fc.string({ unit: fc.constantFrom(...'a",;\t\n é\\'), maxLength: 30 });
    for (const delimiter of ',;\t') {
      const cells = fc.sample(cell, { seed: 2, numRuns: 12_000 });
      const rows = cells.map((value, id) => `${id}${delimiter}"${value.replaceAll('"', '""')}"\n`);
      let next = 2;
      const expected = cells.map((value, id) => {
        const line = next;
        next += value.split('\n').length;
        return { line, fields: { id: String(id), text: value } };
      });
      expect(await records(`id${delimiter}text\n${rows.join('')}`)).toEqual(expected);
    }
  });

  it('reads a TSV whose quotation marks are just text', async () => {
    const found = await records('id\ttext\n1\t"a" b\n2\t"c\n3\td\n');
    expect(found.map(({ fields }) => fields.text)).toEqual(['"a" b', '"c', 'd']);
    const many = await records(`id\ttext\n${'1\t"a\n'.repeat(30_000)}`);
    expect(many.filter(({ fields }) => fields.text === '"a')).toHaveLength(30_000);
  });

  it('reads JSON Lines without rounding long ids', async () => {
    expect(
      await records('\n{"ID": 123456789012345678901, "Text": "1234567890123456789", "n": 2}'),
    ).toEqual([
      { line: 2, fields: { id: '123456789012345678901', text: '1234567890123456789', n: 2 } },
    ]);
  });

  it('takes the format from `as`, and else from the extension', async () => {
    const path = fileWith('a.csv', '{"text": "a"}\n');
    await expect(collect(readRecords(path, ['text']))).rejects.toThrow('with --as');
    expect(await collect(readRecords(path, ['text'], { as: 'jsonl' }))).toEqual([
      { line: 1, fields: { text: 'a' } },
    ]);
  });

  it.each([
    ['id,name\n1,a\n', 'has no column named "text"'],
    ['id,text,Text\n', 'line 1: two columns are named "text"'],
    ['id,text\n1,a\n2,f(x,y)\n', 'line 3: the row has 3 cells and the header has 2'],
    ['id,text\n1,"a\nb"\n2,"c\n3,d\n', 'line 4: a quoted cell is not closed'],
    ['{"text": "a"}\n{"text": "\\alpha"}\n', 'line 2: not valid JSON'],
    ['{"text": "a"}\n[1]\n', 'line 2: not a JSON object'],
  ])('refuses %j', async (content, message) => {
    await expect(records(content)).rejects.toThrow(message);
  });
});

it('a fingerprint follows contents and names, and not places or hidden files', async () => {
  const files = { 'a.txt': 'x', 'sub/b.txt': 'y' };
  const folder = folderWith({ ...files, '.DS_Store': 'z' });
  symlinkSync(folder, join(folder, 'loop'), 'junction');
  const before = await fingerprintPaths([folder]);
  expect(await fingerprintPaths([folderWith(files)])).toBe(before);
  expect(await fingerprintPaths([folderWith({ 'a.md': 'x', 'sub/b.txt': 'y' })])).not.toBe(before);
  writeFileSync(join(folder, 'sub/b.txt'), 'z');
  expect(await fingerprintPaths([folder])).not.toBe(before);
});
