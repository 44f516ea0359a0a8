import { createElement as h } from 'react';
import { icon } from '../icons.js';

/**
 * A menu.
 * @param {object} attributes
 * @param {[string, string][]} options each a value and its label
 * @param {(value: string) => unknown} choose
 */
export function select(attributes, options, choose) {
  const onChange = (/** @type {{target: {value: string}}} */ event) => choose(event.target.value);
  const choices = options.map(([value, label]) => h('option', { key: value, value }, label));
  return h('span', { className: 'rt-select' }, h('select', { ...attributes, onChange }, choices), icon('chevron'));
}
