// Reads the entries of one table or JSON document.
import { InputError } from '@mathlens/core/errors';
import type { TableFormat } from '@mathlens/corpus/formats';
import { readRecords, recordFormat } from '@mathlens/corpus/records';
import { readText } from '@mathlens/corpus/text';
import jsonc, { type Node, type ParseError } from 'jsonc-parser';

/** One statement as a file holds it, not yet checked. */
export interface Entry {
  path: string;
  line: number;
  /** In a workbook, where `line` is the row. */
  sheet?: string;
  fields: Record<string, unknown>;
  /** TextGraphs lists a statement twice: in the knowledge base, and with its premises. */
  mayRepeat?: boolean;
}

/** Long numbers keep their digits: TextGraphs' ids have up to 39, which `JSON.parse` rounds. */
function valueOf(node: Node, source: string): unknown {
  const children = node.children ?? [];
  if (node.type === 'number') return source.slice(node.offset, node.offset + node.length);
  if (node.type === 'array') return children.map((child) => valueOf(child, source));
  if (node.type !== 'object') return node.value;
  return Object.fromEntries(
    children.map(({ children: pair }) => [
      String(pair![0]!.value).trim().toLowerCase(),
      valueOf(pair![1]!, source),
    ]),
  );
}

/** Counts on from the last offset asked for, so offsets must not decrease. */
function lineCounter(source: string): (offset: number) => number {
  let line = 1;
  let next = source.indexOf('\n');
  return (offset) => {
    for (; next >= 0 && next < offset; next = source.indexOf('\n', next + 1)) line++;
    return line;
  };
}

/** A list of records, or an object from ids to texts or records. Undefined for JSON Lines. */
function documentEntries(source: string, path: string): Entry[] | undefined {
  if (!source.trim()) return [];
  const errors: ParseError[] = [];
  const root = jsonc.parseTree(source, errors, { allowTrailingComma: true });
  const lineAt = lineCounter(source);
  const [fault] = errors;
  if (
    root?.type === 'object' &&
    fault &&
    fault.offset >= root.offset + root.length &&
    source[fault.offset] === '{'
  ) {
    return undefined;
  }
  if (fault || !root?.children) {
    const reason = fault ? jsonc.printParseErrorCode(fault.error) : 'no list or object';
    throw new InputError(
      `${path}, line ${lineAt(fault?.offset ?? 0)}: not valid JSON (${reason}). Check its commas and quotation marks, and double each backslash.`,
    );
  }
  const entry = (node: Node, fields: unknown): Entry => {
    const line = lineAt(node.offset);
    if (typeof fields === 'object' && fields && !Array.isArray(fields))
      return { path, line, fields: { ...fields } };
    throw new InputError(
      `${path}, line ${line}: not a statement. Write an object with "id" and "text".`,
    );
  };
  if (root.type === 'array') return root.children.map((node) => entry(node, valueOf(node, source)));
  const whole = valueOf(root, source) as Record<string, unknown>;
  // An index or a manifest may lie in the library's folder.
  if (typeof whole.format === 'string' && whole.format.startsWith('mathlens-')) return [];
  if (typeof whole.id === 'string' && typeof whole.text === 'string') return [entry(root, whole)];
  return root.children.map((property) => {
    const [key, node] = property.children as [Node, Node];
    const value = valueOf(node, source);
    const { line, fields } = entry(property, typeof value === 'string' ? { text: value } : value);
    return { path, line, fields: { ...fields, id: key.value }, mayRepeat: true };
  });
}

export async function fileEntries(path: string, as?: TableFormat): Promise<Entry[]> {
  const format = recordFormat(path, as);
  // People give either name to a JSON document and to JSON Lines.
  const source = format?.startsWith('json') ? await readText(path) : '';
  const whole = (format === 'json' || /^\s*\[/.test(source)) && documentEntries(source, path);
  if (whole) return whole;
  const entries: Entry[] = [];
  for await (const record of readRecords(path, ['text'], { as })) entries.push({ path, ...record });
  return entries;
}
