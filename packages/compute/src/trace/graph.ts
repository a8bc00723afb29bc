// The graph that tracing yields, and the passes that simplify it.
/** How a tensor's numbers are held. `float16` exists only at a program's edges. */
export type ElementType =
  'float32' | 'float16' | 'float64' | 'int8' | 'uint8' | 'int32' | 'int64' | 'bool';

export interface Port {
  name: string;
  type: ElementType;
  shape: number[];
}

export interface Constant extends Port {
  data: ArrayBufferView;
}

/** A bare number is an integer. */
export type Attribute = number | number[] | string | { float: number } | { type: ElementType };

export interface GraphNode {
  /** An ONNX operator, or one of ONNX Runtime's own as `com.microsoft:Name`. */
  operator: string;
  inputs: string[];
  output: string;
  attributes: Record<string, Attribute>;
}

/** Nodes stand in the order in which they can run. */
export interface Graph {
  inputs: Port[];
  outputs: Port[];
  constants: Constant[];
  nodes: GraphNode[];
}

function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

export function checkedInput<T extends { length: number }>(
  name: string,
  shape: readonly number[],
  data: T | undefined,
): T {
  if (data?.length === elementCount(shape)) return data;
  throw new Error(
    `Input ${name} has ${data?.length ?? 'no'} numbers, but its shape is [${shape.join(', ')}].`,
  );
}

/** Drops whatever no output needs, such as the gradients of inputs that are not trained. */
export function pruned(graph: Graph): Graph {
  const needed = new Set(graph.outputs.map((port) => port.name));
  for (const node of [...graph.nodes].reverse()) {
    if (needed.has(node.output)) for (const input of node.inputs) needed.add(input);
  }
  return {
    inputs: graph.inputs.filter((port) => needed.has(port.name)),
    outputs: graph.outputs,
    constants: graph.constants.filter((constant) => needed.has(constant.name)),
    nodes: graph.nodes.filter((node) => needed.has(node.output)),
  };
}

/** Gives a computed tensor the name of its first copy, which saves a pass over each result. */
export function withoutCopies(graph: Graph): Graph {
  const computed = new Set(graph.nodes.map((node) => node.output));
  const names = new Map<string, string>();
  const kept = graph.nodes.filter(({ operator, inputs: [source], output }) => {
    if (operator !== 'Identity' || !computed.has(source!) || names.has(source!)) return true;
    names.set(source!, output);
    return false;
  });
  const renamed = (name: string): string => names.get(name) ?? name;
  const nodes = kept.map((node) => ({
    ...node,
    inputs: node.inputs.map(renamed),
    output: renamed(node.output),
  }));
  return { ...graph, nodes };
}
