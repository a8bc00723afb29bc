/** How a tensor's numbers are held. `float16` exists only at a program's edges. */
export type ElementType = 'float32' | 'float16' | 'int32' | 'int64' | 'bool';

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

export function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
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
