// Released entry points whose code is now in `experiment` and `report`.
export * from '@mathlens/experiment';
export * from '@mathlens/experiment/formula-input';
export * from '@mathlens/experiment/preparation';
export * from '@mathlens/report/compare';
export { runThroughNx } from './run-nx.ts';
