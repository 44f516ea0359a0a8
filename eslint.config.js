import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['lib/', '.venv/', 'build/', 'dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  { ignores: ['client/'], languageOptions: { globals: globals.node } },
  { files: ['client/**'], languageOptions: { globals: globals.browser } },
];
