// Finds the headings, statements, proofs and labels of a flattened document.
import { basename } from 'node:path';
import { bareProofAfter, bareProofMark, namedAt, readBareProof } from './bare-proofs.ts';
import type { Problem } from './files.ts';
import type { FlatDocument } from './flatten/flatten.ts';
import { isProof, suggestedKind, usualKind } from './kinds.ts';
import { titleOf } from './statement-text.ts';
import {
  isEscaped,
  labelOf,
  readGroup,
  readOption,
  readStar,
  valueOf,
  type Cursor,
} from './syntax.ts';
import type { Theorem } from './flatten/theorems.ts';

/** A statement or a proof. */
export interface Block {
  /** The offsets of its `\begin`, of its content, and of the end of each. */
  start: number;
  contentStart: number;
  contentEnd: number;
  end: number;
  /** Its title, as written. */
  heading: string;
  /** The headings above it. Blocks under the same heading share one array. */
  section: readonly string[];
  parent?: Block;
  children: Block[];
  /** Absent for a proof. */
  kind?: string;
  /** The label of the statement itself, as against those of its items and equations. */
  label?: string;
  /** The command with which `restatable` prints it again. */
  restatedBy?: string;
}

export interface Label {
  name: string;
  offset: number;
  /** The innermost one around it. */
  block?: Block;
}

/** A heading such as "Proof of Theorem 1", and all that stands under it. */
export interface ProofSection {
  heading: string;
  level: number;
  start: number;
  end: number;
}

export interface Outline {
  /** In the order in which they begin. */
  blocks: Block[];
  labels: Label[];
  proofSections: ProofSection[];
  /** Whether it has a blueprint's `\uses` or `\proves`. */
  isBlueprint: boolean;
  problems: Problem[];
}

interface OpenEnvironment {
  name: string;
  start: number;
  block?: Block;
  /** Its own block, or else the innermost one around it. */
  within?: Block;
}

const levels = ['chapter', 'section', 'subsection', 'subsubsection'];
const marks = new RegExp(
  String.raw`\\(?:(begin|end)\s*\{([^{}]*)\}|(z?label|uses|proves|title|${levels.join('|')})(?![A-Za-z])|${bareProofMark})`,
  'g',
);

/** Reads what follows a statement's `\begin{…}`. */
function readHead(cursor: Cursor, theorem: Theorem, option = readOption(cursor)): Partial<Block> {
  if (!option && !theorem.arguments) return { heading: theorem.title };
  const values = Array.from({ length: theorem.arguments ?? 0 }, () => readGroup(cursor)?.trim());
  const keys = option && /^\s*[a-z][a-z ]{2,}=/.test(option) ? option : '';
  const given = keys ? valueOf(keys, 'name', 'note', 'title') : option;
  const { labelPrefix, title } = theorem;
  const inBox = labelPrefix !== undefined;
  const heading = (inBox ? values[0] || given : given || values[0]) || title || '';
  const inArgument = inBox && values[1] ? labelPrefix + values[1] : undefined;
  const label = inArgument ?? valueOf(keys, 'label') ?? /\\label\s*\{([^{}]+)\}/.exec(heading)?.[1];
  return { heading, label: label && labelOf(label), restatedBy: valueOf(keys, 'restate') };
}

/** These have no counter, so a label within one is still that of the statement around it. */
const unnumbered =
  /^(?:center|minipage|em|rm|it|upshape|normalfont|small|sloppypar|samepage|quote|itemize|description|(?:md)?framed|shaded|leftbar|tcolorbox)$/;

/** Whether a label at the end of this text stands in a display between `\[` or `$$`. */
function endsInDisplay(text: string): boolean {
  return (text.match(/(?<!\\)\\[[\]]|\$\$/g)?.length ?? 0) % 2 === 1;
}

/** `others` names further environments that are statements. */
export function outlineOf(document: FlatDocument, others: readonly string[] = []): Outline {
  const { text, theorems, placeAt } = document;
  const outline: Outline = {
    blocks: [],
    labels: [],
    proofSections: [],
    isBlueprint: false,
    problems: [],
  };
  const open: OpenEnvironment[] = [];
  const headings: (string | undefined)[] = [];
  let title = basename(document.root.path).replace(/\.\w+(?:\.gz)?$/, '');
  let section: readonly string[] = [title];
  const cursor = { text, at: 0 };

  const known = new Map<string, Theorem | 'proof' | undefined>();
  const roleOf = (name: string): Theorem | 'proof' | undefined => {
    if (known.has(name)) return known.get(name);
    const asked = others.find((other) => other === name || `${other}*` === name);
    const kind = usualKind(name) ?? suggestedKind(name) ?? asked;
    const theorem = theorems.get(name) ?? (kind ? { kind } : undefined);
    const role = isProof(name) || theorem?.kind === 'proof' ? 'proof' : theorem;
    known.set(name, role);
    return role;
  };
  const innermost = (): Block | undefined => open.at(-1)?.within;

  function addBlock(start: number, contentStart: number, head: Partial<Block>): Block {
    const parent = innermost();
    const block: Block = {
      start,
      contentStart,
      contentEnd: contentStart,
      end: contentStart,
      heading: head.heading ?? '',
      section,
      parent,
      children: [],
      kind: head.kind,
      label: head.label,
      restatedBy: head.restatedBy,
    };
    parent?.children.push(block);
    outline.blocks.push(block);
    if (block.label) outline.labels.push({ name: block.label, offset: start, block });
    return block;
  }

  function proofHeading(name: string): string {
    const given = readOption(cursor) ?? theorems.get(name)?.title;
    if (/proofof/i.test(name) && !given) return `of ${readGroup(cursor) ?? ''}`;
    return given ?? namedAt(text, cursor.at);
  }

  function begin(name: string, start: number): void {
    const role = roleOf(name);
    let head: Partial<Block> | undefined;
    if (role === 'proof') head = { heading: proofHeading(name) };
    else if (role) head = { kind: role.kind, ...readHead(cursor, role) };
    else if (/^restatable\*?$/.test(name)) {
      const [option = '', inner = '', restatedBy] = [
        readOption(cursor),
        readGroup(cursor),
        readGroup(cursor),
      ];
      const theorem = theorems.get(inner) ?? { kind: usualKind(inner) ?? inner };
      head = { kind: theorem.kind, ...readHead(cursor, theorem, option), restatedBy };
    }
    const block = head && addBlock(start, cursor.at, head);
    open.push({ name, start, block, within: block ?? innermost() });
  }

  /** An unclosed statement or proof is taken to end where the next one begins. */
  function abandon({ name, start, block }: OpenEnvironment, limit: number, closer?: string): void {
    const [place, other] = [placeAt(start), placeAt(limit)];
    const where = other.path === place.path ? 'on' : `in ${other.path},`;
    const before = closer ? ` before \\end{${closer}} ${where} line ${other.line}` : '';
    const message = `\\begin{${name}} is ${closer ? 'not' : 'never'} closed${before}. Add \\end{${name}}.`;
    outline.problems.push({
      ...place,
      kind: 'unclosed environment',
      message,
      serious: !!block,
    });
    if (!block) return;
    block.end = block.contentEnd = block.children[0]?.start ?? limit;
    for (const child of block.children.splice(0)) child.parent = block.parent;
  }

  function addBareProof(start: number, contentStart: number): void {
    const { heading, end } = readBareProof(text, contentStart, roleOf);
    const proof = addBlock(start, contentStart, { heading });
    proof.end = proof.contentEnd = end;
  }

  function end(name: string, start: number): void {
    let at = open.length - 1;
    while (at >= 0 && open[at]!.name !== name) at--;
    if (at < 0) {
      if (!roleOf(name)) return;
      const last = open.at(-1);
      if (last?.block) return abandon(open.pop()!, start, name);
      const message = `\\end{${name}} closes nothing. Add its \\begin{${name}}, or remove it.`;
      outline.problems.push({
        ...placeAt(start),
        kind: 'unclosed environment',
        message,
        serious: false,
      });
      return;
    }
    while (open.length > at + 1) abandon(open.pop()!, start, name);
    const { block } = open.pop()!;
    if (!block) return;
    block.contentEnd = start;
    block.end = cursor.at;
    const bare = block.kind ? bareProofAfter(text, cursor.at) : undefined;
    if (bare !== undefined) addBareProof(cursor.at, bare);
  }

  function label(start: number): void {
    if (text[cursor.at] !== '{') readOption(cursor);
    const name = labelOf(readGroup(cursor) ?? '');
    if (!name) return;
    const block = innermost();
    outline.labels.push({ name, offset: start, block });
    if (!block?.kind || block.label) return;
    for (let at = open.length - 1; open[at]!.block !== block; at--) {
      const inner = open[at]!;
      const isBeforeItems =
        /enum/.test(inner.name) && !text.slice(inner.start, start).includes('\\item');
      if (!isBeforeItems && !unnumbered.test(inner.name)) return;
    }
    if (!endsInDisplay(text.slice(block.contentStart, start))) block.label = name;
  }

  function noteProofSection(heading: string, level: number, start: number): void {
    for (const earlier of outline.proofSections)
      if (earlier.level >= level) earlier.end = Math.min(earlier.end, start);
    if (/^(?:the )?proofs? of/i.test(heading))
      outline.proofSections.push({ heading, level, start, end: text.length });
  }

  function heading(command: string, start: number): void {
    readStar(cursor);
    readOption(cursor);
    // The cursor stays before the words, which may hold a label.
    const words = titleOf(readGroup({ text, at: cursor.at }) ?? '');
    if (!words) return;
    const level = levels.indexOf(command);
    if (level < 0) title = words;
    else {
      headings.splice(level, Infinity);
      headings[level] = words;
      noteProofSection(words, level, start);
    }
    section = [headings[0] ?? title, ...headings.slice(1).filter((words) => words !== undefined)];
  }

  const pattern = new RegExp(marks);
  for (let mark = pattern.exec(text); mark; mark = pattern.exec(text)) {
    if (isEscaped(text, mark.index)) continue;
    cursor.at = pattern.lastIndex;
    if (mark[1] === 'begin') begin(mark[2]!, mark.index);
    else if (mark[1]) end(mark[2]!, mark.index);
    else if (!mark[3]) {
      const isFree = !innermost() && mark.index >= (outline.blocks.at(-1)?.end ?? 0);
      if (isFree) addBareProof(mark.index, cursor.at);
    } else if (mark[3].endsWith('label')) label(mark.index);
    else if (mark[3] === 'uses' || mark[3] === 'proves') outline.isBlueprint = true;
    else heading(mark[3], mark.index);
    pattern.lastIndex = cursor.at;
  }
  while (open.length > 0) abandon(open.pop()!, text.length);
  return outline;
}
