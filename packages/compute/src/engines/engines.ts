// The engines' names and the types that they share. It loads none of them.
export const engineNames = ['onnx-cpu', 'onnx-cuda', 'tfjs-gpu'] as const;
export type EngineName = (typeof engineNames)[number];

/** How a model's dense layers multiply. */
export const arithmetics = ['float32', 'int8'] as const;
export type Arithmetic = (typeof arithmetics)[number];

/** Why an engine cannot compute in `int8`, if it cannot. */
export function int8Obstacle(engine: EngineName = 'onnx-cpu'): string | undefined {
  if (engine === 'onnx-cpu') return undefined;
  return `int8 runs only on the engine onnx-cpu, and not on ${engine}. Choose that engine, or the arithmetic float32`;
}

export interface EngineOptions {
  /** By default `onnx-cpu`. An engine that does not work here is an error: there is no fallback. */
  engine?: EngineName;
  /** By default, all cores. */
  threads?: number;
}

/** A tensor's numbers, row by row. A `Uint16Array` holds the bits of `float16` numbers. */
export type Numbers = Float32Array | Int32Array | Uint16Array;

export interface Program<In extends string = string, Out extends string = string> {
  run(inputs: Record<In, Numbers>): Promise<Record<Out, Numbers>>;
  release(): Promise<void>;
}
