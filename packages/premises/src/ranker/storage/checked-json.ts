// A stored JSON file whose content has a checksum. An index has tens of megabytes and is written at
// each update, so its content is encoded once and the checksum is a quick one.
import { readFile } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { sha256, writeAtomically } from '@mathlens/core/files';
import { checkFormat, readJson, type StoredFormat } from '@mathlens/core/stored';

const contentKey = ',"content":';

/** Text of ASCII alone takes half the memory, and is parsed faster. */
function asciiJson(content: unknown): Buffer {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return Buffer.from(JSON.stringify(content).replace(/[\x80-\uffff]/g, escaped), 'latin1');
}

export function writeChecked(path: string, format: StoredFormat, content: object): Promise<void> {
  const bytes = asciiJson(content);
  const head = JSON.stringify({ ...format, crc32: crc32(bytes) }).slice(0, -1) + contentKey;
  return writeAtomically(path, Buffer.concat([Buffer.from(head), bytes, Buffer.from('}\n')]));
}

/** The content of a file that is byte for byte what `writeChecked` wrote in this format. */
function untouchedContent(bytes: Buffer, { format, version }: StoredFormat): unknown {
  const start = bytes.subarray(0, 200).indexOf(contentKey) + contentKey.length;
  const content = bytes.subarray(start, bytes.lastIndexOf('}'));
  const head = JSON.stringify({ format, version, crc32: crc32(content) }).slice(0, -1) + contentKey;
  return bytes.toString('latin1', 0, start) === head
    ? JSON.parse(content.toString('latin1'))
    : undefined;
}

/** The file's version, and its content unless that is damaged. */
export async function readChecked(
  path: string,
  format: StoredFormat,
): Promise<{ version: number; content?: unknown }> {
  const untouched = untouchedContent(await readFile(path), format);
  if (untouched) return { version: format.version, content: untouched };
  const stored = (await readJson(path)) as Record<string, unknown>;
  checkFormat(path, stored, format, { oldest: 1 });
  const [version, { content = null }] = [Number(stored.version), stored];
  // Before version 3, the content was a string of JSON with a SHA-256.
  if (typeof content === 'string' && sha256(content) === stored.sha256)
    return { version, content: JSON.parse(content) };
  return crc32(asciiJson(content)) === stored.crc32 ? { version, content } : { version };
}
