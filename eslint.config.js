import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(
  { ignores: ['.nx', '.tensorflow', '.tools', '.venv', 'dist', 'pipelines/*/out'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    files: ['packages/*/src/**/*.ts', 'packaging/*.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
    },
  },
);
