// The table of model families, each under the `model_type` that its config.json gives.
export { albert } from './albert.ts';
export { bert } from './bert.ts';
export { distilbert } from './distilbert.ts';
export { gpt2 } from './gpt2.ts';
export { gptNeox as gpt_neox } from './gpt-neox.ts';
export { llama, mistral, qwen2, qwen3 } from './llama.ts';
export { modernbert } from './modernbert.ts';
export { mpnet } from './mpnet.ts';
export { roberta, roberta as 'xlm-roberta' } from './roberta.ts';
