import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['lib/', '.venv/', 'build/', 'dist/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-var': 'error' } },
  { ignores: ['client/'], languageOptions: { globals: globals.node } },
  {
    // One door to DSH: the rest of the bridge speaks the plugin's own types.
    files: ['bridge/**'],
    ignores: ['bridge/dsh/**'],
    rules: {
      'no-restricted-imports': ['error', { patterns: ['@deepseek-ai/*'] }],
      'no-restricted-properties': [
        'error',
        ...['ctx', 'agent', 'around', 'aroundStream', 'project'].map((property) => ({ property })),
        { object: 'door', property: 'on' },
      ],
    },
  },
  {
    files: ['bridge/dsh/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['eventAt', 'snapshotEvents', 'ownEvents'].map((property) => ({ property, message: 'DSH deprecates it.' })),
      ],
    },
  },
  { files: ['client/**'], languageOptions: { globals: globals.browser } },
];
