// Builds a graph a node at a time, and shares its small constants.
import type { Attribute, ElementType, Graph, Port } from './graph.ts';

/** A tensor of the graph. `uniform` is set when every element is known to be that number. */
export interface Value extends Port {
  uniform?: number;
}

export type ConstantData = Float32Array | Int32Array | Int8Array | Uint8Array;

export interface Builder {
  graph: Graph;
  /** Adds a node and returns the name of its output. */
  node(
    operator: string,
    inputs: (Value | string)[],
    attributes?: Record<string, Attribute>,
  ): string;
  constant(data: ConstantData, type: ElementType, shape: number[]): Value;
  filled(value: number, type: ElementType, shape: number[]): Value;
  /** A list of the kind that ONNX takes for shapes and axes. */
  integers(values: readonly number[]): string;
}

function arrayFor(type: ElementType): { of(value: number): ConstantData } {
  if (type === 'int32') return Int32Array;
  if (type === 'int8') return Int8Array;
  return type === 'bool' || type === 'uint8' ? Uint8Array : Float32Array;
}

export function graphBuilder(): Builder {
  const graph: Graph = { inputs: [], outputs: [], constants: [], nodes: [] };
  const smallConstants = new Map<string, string>();

  function stored(data: ArrayBufferView, type: ElementType, shape: number[], key?: string): string {
    const known = key && smallConstants.get(key);
    if (known) return known;
    const name = `#c${graph.constants.length}`;
    graph.constants.push({ name, type, shape, data });
    if (key) smallConstants.set(key, name);
    return name;
  }

  const builder: Builder = {
    graph,
    node(operator, inputs, attributes = {}) {
      const output = `#n${graph.nodes.length}`;
      const names = inputs.map((input) => (typeof input === 'string' ? input : input.name));
      graph.nodes.push({ operator, inputs: names, output, attributes });
      return output;
    },
    constant(data, type, shape) {
      const first = data[0];
      const uniform = first !== undefined && data.every((value) => value === first);
      if (uniform) return builder.filled(first, type, shape);
      return { name: stored(data, type, shape), type, shape };
    },
    filled(value, type, shape) {
      const scalar = stored(arrayFor(type).of(value), type, [], `${type} ${value}`);
      const name = shape.length
        ? builder.node('Expand', [scalar, builder.integers(shape)])
        : scalar;
      return { name, type, shape, uniform: value };
    },
    integers: (values) =>
      stored(BigInt64Array.from(values, BigInt), 'int64', [values.length], `[${values.join()}]`),
  };
  return builder;
}
