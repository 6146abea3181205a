import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/testdata/', 'dist/'] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: 'error' },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  { ignores: ['features/report/page/**'], languageOptions: { globals: globals.node } },
  { files: ['features/report/page/**/*.js'], languageOptions: { sourceType: 'script', globals: globals.browser } },
];
