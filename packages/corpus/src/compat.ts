// A released entry point whose code is now in `core`.
export * from '@mathlens/core/download';
