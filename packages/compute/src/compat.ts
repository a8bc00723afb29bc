// Released entry points whose code is now in `core`.
export * from '@mathlens/core/errors';
export * from '@mathlens/core/files';
export * from '@mathlens/core/progress';
export * from '@mathlens/core/random';
export * from '@mathlens/core/safetensors';
export * from '@mathlens/core/shell';
export * from '@mathlens/core/source-digest';
export * from '@mathlens/core/stored';
