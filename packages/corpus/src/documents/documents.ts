import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '@mathlens/core/errors';
import type { Progress } from '@mathlens/core/progress';
import { isFormatExtension, type FormulaFormat } from '../formats/names.ts';
import { compressionOf, decompressed, fileBytes, peek, type Bytes } from './bytes.ts';
import {
  extensionOf,
  filesBelow,
  isClutter,
  liesBelow,
  statOf,
  usersFilesBelow,
  type FolderFile,
  type FolderOptions,
} from './folders.ts';
import { isStyleFile, mostHeld, withCompanions, type Companions, type Member } from './holding.ts';

/** A file on disk or in an archive. Its bytes can be read once, and only before the next one's. */
export interface Document {
  /** For messages; its extension is a hint at the format. */
  name: string;
  bytes: Bytes;
  /** Where the same bytes can be read in any order, if they can. */
  path?: string;
  /** Whether the user named it, rather than a folder or an archive that holds it. */
  named: boolean;
  companions?: Companions;
}

const archiveExtensions = /^(zip|tar|tgz|tbz2?)$/;
const aboutTheData = /^(\d*readme|licen[cs]e|changelog)(\.|$)/i;
const deepestPacking = 6;

/** Whether a file found in a folder or an archive is worth opening. */
function mayHoldFormulas(path: string): boolean {
  if (path.split('/').some(isClutter) || aboutTheData.test(basename(path))) return false;
  const extension = extensionOf(path);
  // arXiv keeps a paper's source as NUMBER.gz.
  return isFormatExtension(extension) || archiveExtensions.test(extension) || /\d\.gz$/.test(path);
}

/** The user's own files that would be read from these inputs, did they not lie in the folder `out`. */
export async function filesHiddenBy(out: string, inputs: readonly string[]): Promise<string[]> {
  const around = await Promise.all(inputs.map((input) => liesBelow(out, input)));
  if (!around.includes(true)) return [];
  const files = (await usersFilesBelow(out)).filter(({ path }) => mayHoldFormulas(path));
  const hidden = [];
  for (const file of files.map(({ path }) => join(out, path))) {
    const namedToo = async (input: string): Promise<boolean> =>
      resolve(input) === resolve(file) || ((await liesBelow(input, out)) && liesBelow(file, input));
    if (!(await Promise.all(inputs.map(namedToo))).includes(true)) hidden.push(file);
  }
  return hidden;
}

const modelFile =
  /^((tokenizer_)?config\.json|tokenizer\.json|vocab\.(txt|json)|merges\.txt|(added_tokens|special_tokens_map)\.json|(pytorch_)?model\b.*\.(safetensors|bin|index\.json))$/;

/** The files of a model or a tokenizer. One such name alone in its folder may be the user's data. */
function modelFilesAmong(files: readonly FolderFile[]): Set<string> {
  const paths = files.map(({ path }) => path).filter((path) => modelFile.test(basename(path)));
  const counts = new Map<string, number>();
  for (const path of paths) counts.set(dirname(path), (counts.get(dirname(path)) ?? 0) + 1);
  return new Set(paths.filter((path) => counts.get(dirname(path))! > 1));
}

export interface DocumentOptions extends FolderOptions {
  progress?: Progress;
  /** Told why a file in a folder or an archive was passed over. */
  onSkipped?: (message: string) => void;
  /** Told of each file there that is not opened, because of its name. */
  onUnopened?: (path: string) => void;
  /** The format of every file. A workbook is a zip, which must stay packed. */
  as?: FormulaFormat;
}

function isOpened(path: string, { onUnopened }: DocumentOptions): boolean {
  if (mayHoldFormulas(path)) return true;
  if (!path.split('/').some(isClutter)) onUnopened?.(path);
  return false;
}

const mayBeLatex = (path: string, { as = 'tex' }: DocumentOptions): boolean =>
  as === 'tex' && /\.(tex|ltx)$/i.test(path);

async function* openedMembers(
  members: AsyncIterable<{ path: string; bytes: Bytes }>,
  archive: string,
  options: DocumentOptions,
): AsyncGenerator<Member> {
  for await (const { path, bytes } of members)
    if (isStyleFile(path) || isOpened(path, options)) yield { name: `${archive}/${path}`, bytes };
}

async function* unpacked(
  document: Document,
  depth: number,
  options: DocumentOptions,
  advance?: (share: number) => void,
): AsyncGenerator<Document> {
  const { name, named } = document;
  const extension = extensionOf(name);
  if (depth > deepestPacking) {
    throw new InputError(`${name} is packed more than ${deepestPacking} deep. Unpack it.`);
  }
  if (/^(xlsb?|ods|numbers)$/.test(extension) && !options.as) {
    throw new InputError(`${name} is a kind of workbook that cannot be read. Save it as .xlsx.`);
  }
  const isWorkbook = /^xls[xm]$/.test(extension) || (options.as === 'xlsx' && extension !== 'zip');
  const { head, whole } = await peek(document.bytes, 512);
  const start = Buffer.concat(head, 512).toString('latin1');
  const isZip = !isWorkbook && ['PK\x03\x04', 'PK\x05\x06'].includes(start.slice(0, 4));
  try {
    if (compressionOf(start)) {
      yield* unpacked({ name, named, bytes: decompressed(whole, name) }, depth + 1, options);
    } else if (isZip || /^ustar( {2})?\0/.test(start.slice(257))) {
      const { tarMembers, zipMembers } = await import('./archives.ts');
      const members = isZip
        ? zipMembers(document.path ?? whole, name, advance)
        : tarMembers(whole, name);
      const opened = openedMembers(members, name, options);
      for await (const member of withCompanions(opened, (name) => mayBeLatex(name, options)))
        yield* unpacked({ ...member, named: false }, depth + 1, options);
    } else {
      yield { ...document, bytes: whole };
    }
  } finally {
    await whole.return(undefined);
  }
}

/** Every document in these files, folders and archives. The path `-` is standard input. */
export async function* documentsIn(
  paths: readonly string[],
  options: DocumentOptions = {},
): AsyncGenerator<Document> {
  const { progress, onSkipped, except } = options;
  const files: { path: string; bytes: number; named: boolean; regular: boolean }[] = [];
  for (const path of paths) {
    const found = path === '-' ? undefined : await statOf(path);
    if (!found?.isDirectory()) {
      files.push({ path, bytes: found?.size ?? 0, named: true, regular: found?.isFile() ?? false });
      continue;
    }
    const below = await filesBelow(path, { except });
    const ofModels = modelFilesAmong(below);
    for (const file of below.filter((file) => isOpened(file.path, options))) {
      const whole = join(path, file.path);
      if (ofModels.has(file.path))
        onSkipped?.(`${whole} belongs to a model. If it holds formulas, name the file itself.`);
      else files.push({ path: whole, bytes: file.bytes, named: false, regular: true });
    }
  }

  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  const latex = files.filter(
    ({ path, regular, bytes }) => regular && bytes < mostHeld && mayBeLatex(path, options),
  );
  const companions = { paths: latex.map(({ path }) => path) };
  let done = 0;
  for (const { path, bytes, named, regular } of files) {
    const reach = (offset: number): void => {
      if (done + offset < total) progress?.('Reading formulas', done + offset, total);
    };
    const counted = async function* (): AsyncGenerator<Buffer> {
      let offset = 0;
      for await (const chunk of path === '-' ? process.stdin : fileBytes(path)) {
        reach(offset);
        offset += chunk.length;
        yield chunk;
      }
    };
    const name = path === '-' ? 'standard input' : path;
    const document = {
      name,
      named,
      bytes: counted(),
      path: regular ? path : undefined,
      companions,
    };
    yield* unpacked(document, 0, options, (share) => reach(Math.floor(share * bytes)));
    done += bytes;
  }
  progress?.('Reading formulas', total, total);
}
