// Encodes a graph in ONNX's protocol buffers.
import protobuf from 'protobufjs';
import type { Attribute, ElementType, Graph, Port } from './graph.ts';

/** The fields of the ONNX format that a traced graph uses, under their numbers in the standard. */
const model = protobuf
  .parse(
    `syntax = "proto2";
    message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
    message Opset { optional string domain = 1; optional int64 version = 2; }
    message Graph {
      repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
      repeated Port inputs = 11; repeated Port outputs = 12;
    }
    message Node {
      repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
      repeated Attribute attributes = 5; optional string domain = 7;
    }
    message Attribute {
      optional string name = 1; optional float f = 2; optional int64 i = 3; optional string s = 4;
      repeated int64 ints = 8; optional int32 kind = 20;
    }
    message Tensor {
      repeated int64 shape = 1; optional int32 type = 2; optional string name = 8; optional bytes data = 9;
      repeated Entry external = 13; optional int32 location = 14;
    }
    message Entry { optional string key = 1; optional string value = 2; }
    message Port { optional string name = 1; optional Type type = 2; }
    message Type { optional TensorType tensor = 1; }
    message TensorType { optional int32 element = 1; optional Shape shape = 2; }
    message Shape { repeated Size sizes = 1; }
    message Size { optional int64 value = 1; }`,
  )
  .root.lookupType('Model');

const typeCodes: Record<ElementType, number> = {
  float32: 1,
  uint8: 2,
  int8: 3,
  int32: 6,
  int64: 7,
  bool: 9,
  float16: 10,
  float64: 11,
};

function attributeMessage([name, value]: [string, Attribute]): object {
  if (typeof value === 'number') return { name, kind: 2, i: value };
  if (typeof value === 'string') return { name, kind: 3, s: value };
  if (Array.isArray(value)) return { name, kind: 7, ints: value };
  if ('float' in value) return { name, kind: 1, f: value.float };
  return { name, kind: 2, i: typeCodes[value.type] };
}

function portMessage({ name, type, shape }: Port): object {
  const sizes = shape.map((value) => ({ value }));
  return { name, type: { tensor: { element: typeCodes[type], shape: { sizes } } } };
}

/** The graph as the bytes of an `.onnx` file. `files` names the file of each constant that stays outside. */
export function encodeOnnx(graph: Graph, files?: ReadonlyMap<string, string>): Uint8Array {
  const nodes = graph.nodes.map((node) => {
    const [operator, domain = ''] = node.operator.split(':').reverse();
    const attributes = Object.entries(node.attributes).map(attributeMessage);
    return { operator, domain, inputs: node.inputs, outputs: [node.output], attributes };
  });
  const constants = graph.constants.map(({ name, type, shape, data }) => ({
    name,
    shape,
    type: typeCodes[type],
    ...(files?.has(name)
      ? { location: 1, external: [{ key: 'location', value: files.get(name) }] }
      : { data: new Uint8Array(data.buffer, data.byteOffset, data.byteLength) }),
  }));
  const inputs = graph.inputs.map(portMessage);
  const outputs = graph.outputs.map(portMessage);
  // Stores are keyed by these bytes, so a graph names no later version than it needs.
  const needs21 = graph.nodes.some(({ attributes }) => 'block_size' in attributes);
  return model
    .encode({
      irVersion: needs21 ? 10 : 9,
      opsets: [
        { domain: '', version: needs21 ? 21 : 20 },
        { domain: 'com.microsoft', version: 1 },
      ],
      graph: { name: 'mathlens', nodes, constants, inputs, outputs },
    })
    .finish();
}
