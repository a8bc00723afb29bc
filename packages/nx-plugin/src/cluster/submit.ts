export * from '@mathlens/slurm';
