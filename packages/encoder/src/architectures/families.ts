// The table of model families, each under the `model_type` that its config.json gives.
export { albert } from './albert.ts';
export { bert } from './bert.ts';
export { distilbert } from './distilbert.ts';
export { roberta, roberta as 'xlm-roberta' } from './roberta.ts';
