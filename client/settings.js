// The settings that apply. Without DSH's settings service they are the defaults.
import { FIELDS } from '../lib/page.js';
import { createStore, follow } from './store.js';

/** @type {Values} */
const DEFAULTS = Object.fromEntries(FIELDS.map((field) => [field.name, field.default]));

export const settings = createStore(DEFAULTS);

/** @param {ConfigForm} form */
export function followSettings(form) {
  return follow(form, ({ value }) => settings.set({ ...DEFAULTS, ...value }));
}
