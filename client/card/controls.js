// One control for each kind of setting. What is typed is saved on Enter or on leaving, and dropped on Escape.
import { Fragment, createElement as h } from 'react';
import { CARD } from '../../lib/page.js';
import { UNIT_MS, UNIT_NAMES, unitFor, unitName } from '../time.js';
import { say } from '../words.js';
import { Models } from './models.js';
import { select } from './select.js';

/** By `kind.type`. @type {Record<string, import('react').FunctionComponent<ControlProps>>} */
export const CONTROLS = {
  switch: Switch,
  count: Count,
  duration: Duration,
  choice: Choice,
  phrases: Phrases,
  models: Models,
  string: Line,
};

/** @param {ControlProps} props */
function Switch({ value, save, attributes }) {
  const onClick = () => save(!value);
  return h('button', {
    ...attributes,
    type: 'button',
    className: 'rt-switch',
    role: 'switch',
    'aria-checked': value,
    onClick,
  });
}

/** @param {ControlProps} props */
function Count(props) {
  const input = typedInput(props, String(props.value), (text) => ({ value: numberIn(text) }));
  return h('input', { ...input, className: 'rt-input rt-number', inputMode: 'numeric' });
}

/** @param {ControlProps} props */
function Duration(props) {
  const { field, value, draft, edit, commit, attributes } = props;
  const savedUnit = unitFor(value || Number(field.default));
  const savedText = String(value / UNIT_MS[savedUnit]);
  /** @param {string} text */
  const parse = (text, unit = draft?.unit ?? savedUnit) => ({
    unit,
    value: Math.round(numberIn(text) * UNIT_MS[unit]),
  });
  const input = typedInput(props, savedText, parse);

  /** @param {string} unit */
  function choose(unit) {
    edit({ text: draft?.text, ...parse(input.value, /** @type {Draft['unit']} */ (unit)) });
    // A unit that is chosen first waits for its number, since "6 ms" on the way to "500 ms" would take effect.
    if (draft?.text !== undefined) commit();
  }

  const units = UNIT_NAMES.filter((unit) => UNIT_MS[unit] <= (field.kind.max ?? 0));
  const menu = {
    'aria-label': say(CARD.unitOf, { label: say(field.label) }),
    disabled: attributes.disabled,
    value: draft?.unit ?? savedUnit,
    onKeyDown: input.onKeyDown,
  };
  return h(
    'span',
    {
      className: 'rt-input rt-duration',
      // On the way between the number and its unit, the two do not belong together yet.
      onBlur: ({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || commit(),
    },
    h('input', { ...input, onBlur: undefined, inputMode: 'decimal' }),
    select(
      menu,
      units.map((unit) => [unit, unitName(numberIn(input.value) || 0, unit)]),
      choose,
    ),
  );
}

/** @param {ControlProps} props */
function Choice({ field, value, save, attributes }) {
  /** @type {[string, string][]} */
  const options = Object.entries(field.kind.options ?? {}).map(([option, label]) => [option, say(label)]);
  return h('span', { className: 'rt-input' }, select({ ...attributes, value }, options, save));
}

/** @param {ControlProps} props */
function Phrases(props) {
  const input = typedInput(props, props.value.join('\n'), (text) => ({
    value: text.split('\n').flatMap((line) => line.trim() || []),
  }));
  return h('textarea', { ...input, className: 'rt-input rt-wide', placeholder: say(CARD.onePerLine) });
}

/** @param {ControlProps} props */
function Line(props) {
  const { kind, check } = props.field;
  const input = typedInput(props, props.value, (text) => ({ value: kind.multiline ? text : text.trim() }));
  const attributes = { ...input, className: 'rt-input rt-wide', placeholder: check?.example };
  if (check?.name !== 'session') return h(kind.multiline ? 'textarea' : 'input', attributes);

  // The page shows a session's id nowhere else, so the field suggests them by title.
  const list = `${input.id}-sessions`;
  const options = Object.entries(props.sessions.byId)
    .filter(([, session]) => session?.origin !== 'subagent')
    .map(([id, session]) => h('option', { key: id, value: id }, session?.displayTitle));
  return h(Fragment, null, h('input', { ...attributes, list }), h('datalist', { id: list }, options));
}

/** Full-width digits count, as a Chinese input method types them, and a blank is not zero. @param {string} text */
function numberIn(text) {
  return text.trim() === '' ? NaN : Number(text.normalize('NFKC').replace('。', '.'));
}

/**
 * The attributes of an input that shows its draft, and otherwise what DSH holds.
 * @param {ControlProps} props
 * @param {string} savedText
 * @param {(text: string) => Draft} parse
 */
function typedInput({ draft, edit, commit, discard, attributes }, savedText, parse) {
  return {
    ...attributes,
    value: draft?.text ?? savedText,
    spellCheck: false,
    autoComplete: 'off',
    onChange: (/** @type {{target: {value: string}}} */ { target }) =>
      edit({ text: target.value, ...parse(target.value) }),
    onBlur: commit,
    onKeyDown(/** @type {import('react').KeyboardEvent} */ { key, target, nativeEvent }) {
      if (nativeEvent.isComposing) return;
      if (key === 'Escape') discard();
      if (key === 'Enter' && !(target instanceof HTMLTextAreaElement)) commit();
    },
  };
}
