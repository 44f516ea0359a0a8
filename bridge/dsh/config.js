// DSH's `Config`, built from the Python table of settings.
import z from '@deepseek-ai/schemastery';
import { FIELDS } from '../../lib/contract.js';

/** @type {Record<string, (kind: any) => any>} */
const SCHEMAS = {
  switch: () => z.boolean(),
  count: ({ min, max }) => z.number().step(1).min(min).max(max),
  duration: (kind) => SCHEMAS.count(kind),
  choice: ({ options }) => z.union(Object.keys(options)),
  phrases: () => z.array(z.string().required()),
  models: ({ pattern }) => z.array(z.string().pattern(new RegExp(pattern)).required()),
  string: ({ pattern }) => z.string().pattern(new RegExp(pattern, 'i')),
};

export const Config = z.object(
  Object.fromEntries(
    FIELDS.map((field) => [field.name, SCHEMAS[field.kind.type](field.kind).default(field.default).volatile()]),
  ),
);

// Schemastery names only the bound that was crossed, and a refusal should give the whole range.
const standard = Config['~standard'];
Object.defineProperty(Config, '~standard', {
  value: {
    ...standard,
    validate(/** @type {unknown} */ value) {
      const result = standard.validate(value);
      const field = FIELDS.find(({ name }) => name === result.issues?.[0].path?.[0]);
      return field ? { issues: [{ message: field.refusal }] } : result;
    },
  },
});

/** @param {VolatileConfig} config */
export function currentValues(config) {
  return Object.fromEntries(FIELDS.map(({ name }) => [name, config[name].get()]));
}
