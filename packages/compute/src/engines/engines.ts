export const engineNames = ['onnx-cpu', 'onnx-cuda', 'tfjs-gpu'] as const;
export type EngineName = (typeof engineNames)[number];

export interface EngineOptions {
  /** `onnx-cpu`, unless said. One that does not work here is an error, and never replaced. */
  engine?: EngineName;
  /** All cores, unless said. */
  threads?: number;
}

/** A tensor's numbers, row by row. A `Uint16Array` holds the bits of `float16` numbers. */
export type Numbers = Float32Array | Int32Array | Uint16Array;

export interface Program<In extends string = string, Out extends string = string> {
  run(inputs: Record<In, Numbers>): Promise<Record<Out, Numbers>>;
  release(): Promise<void>;
}
