/** What a pickle may refer to. It gets these values, and can call only those that are functions. */
export interface PickleWorld {
  global(module: string, name: string): unknown;
  persistent(id: unknown): unknown;
}

/**
 * Reads the pickle that begins at `start`, as far as state dictionaries need the format. Tuples and
 * lists become arrays, dictionaries become maps, and an object's attributes are dropped.
 */
export function unpickle(
  bytes: Buffer,
  start: number,
  world: PickleWorld,
): { value: unknown; end: number } {
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();
  let at = start;

  function take(count: number): Buffer {
    if (count < 0 || at + count > bytes.length) throw new Error('it ends too early');
    return bytes.subarray(at, (at += count));
  }
  const unsigned = (size: number): number => take(size).readUIntLE(0, size);
  const text = (sizeBytes: number): string => take(unsigned(sizeBytes)).toString();
  const line = (): string =>
    take(bytes.indexOf('\n', at) + 1 - at)
      .toString()
      .trimEnd();
  const last = (count: number): unknown[] => stack.splice(stack.length - count);
  const marked = (): unknown[] => stack.splice(marks.pop() ?? 0);
  function long(): number {
    const digits = take(unsigned(1));
    const value = digits.reduceRight((sum, digit) => (sum << 8n) + BigInt(digit), 0n);
    return Number(BigInt.asIntN(8 * digits.length, value));
  }
  function append(items: unknown[]): void {
    const list = stack.at(-1);
    if (!Array.isArray(list)) throw new Error('it appends to something that is no list');
    for (const item of items) list.push(item);
  }
  function setItems(items: unknown[]): void {
    const map = stack.at(-1);
    if (!(map instanceof Map)) throw new Error('it sets a key of something that is no dictionary');
    for (let item = 0; item < items.length; item += 2) map.set(items[item], items[item + 1]);
  }
  function called([callee, values]: unknown[]): unknown {
    if (typeof callee !== 'function' || !Array.isArray(values))
      throw new Error('it calls something that is no function');
    return callee(...values);
  }

  // Under the codes and names that Python's `pickletools` lists.
  const makers: Record<string, () => unknown> = {
    N: () => null, // NONE
    '\x88': () => true, // NEWTRUE
    '\x89': () => false, // NEWFALSE
    K: () => unsigned(1), // BININT1
    M: () => unsigned(2), // BININT2
    J: () => take(4).readInt32LE(), // BININT
    '\x8a': long, // LONG1
    G: () => take(8).readDoubleBE(), // BINFLOAT
    U: () => text(1), // SHORT_BINSTRING
    T: () => text(4), // BINSTRING
    '\x8c': () => text(1), // SHORT_BINUNICODE
    X: () => text(4), // BINUNICODE
    ')': () => [], // EMPTY_TUPLE
    ']': () => [], // EMPTY_LIST
    '}': () => new Map(), // EMPTY_DICT
    '\x85': () => last(1), // TUPLE1
    '\x86': () => last(2), // TUPLE2
    '\x87': () => last(3), // TUPLE3
    t: marked, // TUPLE
    h: () => memo.get(unsigned(1)), // BINGET
    j: () => memo.get(unsigned(4)), // LONG_BINGET
    c: () => world.global(line(), line()), // GLOBAL
    '\x93': () => world.global(...(last(2).map(String) as [string, string])), // STACK_GLOBAL
    Q: () => world.persistent(stack.pop()), // BINPERSID
    R: () => called(last(2)), // REDUCE
  };
  const actions: Record<string, () => unknown> = {
    '\x80': () => take(1), // PROTO
    '\x95': () => take(8), // FRAME
    '(': () => marks.push(stack.length), // MARK
    q: () => memo.set(unsigned(1), stack.at(-1)), // BINPUT
    r: () => memo.set(unsigned(4), stack.at(-1)), // LONG_BINPUT
    '\x94': () => memo.set(memo.size, stack.at(-1)), // MEMOIZE
    a: () => append(last(1)), // APPEND
    e: () => append(marked()), // APPENDS
    s: () => setItems(last(2)), // SETITEM
    u: () => setItems(marked()), // SETITEMS
    b: () => stack.pop(), // BUILD
  };

  for (;;) {
    const code = take(1).toString('latin1');
    if (code === '.') return { value: stack.pop(), end: at };
    const [make, act] = [makers[code], actions[code]];
    if (make) stack.push(make());
    else if (act) act();
    else throw new Error(`byte ${at - 1} is no instruction that saved tensors use`);
  }
}
