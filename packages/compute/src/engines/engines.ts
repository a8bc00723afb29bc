// The engines' names and the types that they share. It loads none of them.
export const engineNames = ['onnx-cpu', 'onnx-cuda', 'tfjs-gpu'] as const;
export type EngineName = (typeof engineNames)[number];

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
