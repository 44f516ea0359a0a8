// One control for each kind of setting. What is typed is saved on Enter or on leaving, and dropped on Escape.
import { createElement as h, useState } from 'react';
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
function Count({ value, save, attributes }) {
  const { input } = useDraft(String(value), (text) => save(numberIn(text)));
  return h('input', { ...attributes, ...input, className: 'rt-input rt-number', inputMode: 'numeric' });
}

/** @param {ControlProps} props */
function Duration({ field, value, save, attributes }) {
  const unit = unitFor(value || Number(field.default));
  /** @param {string} text */
  const saveIn = (text, chosen = unit) => save(Math.round(numberIn(text) * UNIT_MS[chosen]));
  const { input, commit } = useDraft(String(value / UNIT_MS[unit]), saveIn);
  const units = UNIT_NAMES.filter((each) => UNIT_MS[each] <= (field.kind.max ?? 0));
  return h(
    'span',
    {
      className: 'rt-input rt-duration',
      // On the way from the number to its unit, the two do not belong together yet.
      onBlur: ({ currentTarget, relatedTarget }) => currentTarget.contains(relatedTarget) || commit(),
    },
    h('input', { ...attributes, ...input, onBlur: undefined, inputMode: 'decimal' }),
    select(
      { 'aria-label': say(CARD.unitOf, { label: say(field.label) }), disabled: attributes.disabled, value: unit },
      units.map((each) => [each, unitName(value / UNIT_MS[unit], each)]),
      (chosen) => commit((text) => saveIn(text, /** @type {typeof unit} */ (chosen))),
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
function Phrases({ value, save, attributes }) {
  const { input } = useDraft(value.join('\n'), (text) =>
    save(
      text
        .split('\n')
        .map((line) => line.trim())
        .filter(Boolean),
    ),
  );
  return h('textarea', { ...attributes, ...input, className: 'rt-input rt-wide', placeholder: say(CARD.onePerLine) });
}

/** @param {ControlProps} props */
function Line({ field: { kind }, value, save, attributes }) {
  const { input } = useDraft(value, (text) => save(kind.multiline ? text : text.trim()));
  return h(kind.multiline ? 'textarea' : 'input', { ...attributes, ...input, className: 'rt-input rt-wide' });
}

/** Full-width digits count, as a Chinese input method types them, and a blank is not zero. @param {string} text */
function numberIn(text) {
  return text.trim() === '' ? NaN : Number(text.normalize('NFKC').replace('。', '.'));
}

/**
 * Shows what is being typed, and otherwise what DSH holds: so a refused value gives way to the old one.
 * @param {string} saved
 * @param {(text: string) => Promise<void>} save
 */
function useDraft(saved, save) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const text = draft ?? saved;

  /** @param {typeof save} [saveOtherwise] called even if the text is unchanged */
  async function commit(saveOtherwise) {
    if (saveOtherwise || text !== saved) await (saveOtherwise ?? save)(text);
    setDraft((current) => (current === text ? null : current));
  }

  const input = {
    value: text,
    spellCheck: false,
    autoComplete: 'off',
    onChange: (/** @type {{target: {value: string}}} */ event) => setDraft(event.target.value),
    onBlur: () => commit(),
    onKeyDown(/** @type {import('react').KeyboardEvent} */ { key, target, nativeEvent }) {
      if (nativeEvent.isComposing) return;
      if (key === 'Escape') setDraft(null);
      if (key === 'Enter' && target instanceof HTMLInputElement) void commit();
    },
  };
  return { input, commit };
}
