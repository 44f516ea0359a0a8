// One setting's row.
import { createElement as h, useId, useReducer } from 'react';
import { CARD } from '../../lib/page.js';
import { permission } from '../notifications.js';
import { say } from '../words.js';
import { CONTROLS } from './controls.js';
import { isCustomised } from './use-writer.js';

/** @param {{field: Field, snapshot: FormSnapshot, writer: import('./use-writer.js').Writer}} props */
export function FieldRow({ field, snapshot, writer }) {
  const id = useId();
  const [, refresh] = useReducer((count) => count + 1, 0);
  const { value: values = {}, writable } = snapshot;
  const isServed = field.name in values;
  const value = values[field.name] ?? field.default;
  const disabled = !writable || !isServed || (field.needs !== null && !values[field.needs]);
  const isForNotifications = field.name === 'browserNotifications';
  const askPermission = () => Notification.requestPermission().then(refresh);

  /** @param {unknown} next */
  function save(next) {
    // A browser puts the question only in answer to a click.
    if (isForNotifications && next && permission() === 'default') void askPermission();
    return writer.set(field, next);
  }

  function reset() {
    document.getElementById(id)?.focus();
    void writer.reset([field]);
  }

  return h(
    'div',
    { className: 'rt-field', 'data-setting': field.name, 'data-dependent': field.needs ?? undefined },
    h(
      'div',
      { className: 'rt-about' },
      h(
        'div',
        { className: 'rt-name' },
        h('label', { htmlFor: id }, say(field.label)),
        isCustomised(snapshot, field) && h('span', { className: 'rt-tag' }, say(CARD.customised)),
        isCustomised(snapshot, field) &&
          writable &&
          link(CARD.reset, reset, { 'aria-label': say(CARD.resetField, { label: say(field.label) }) }),
      ),
      h('p', { id: `${id}-help` }, say(isServed ? field.help : CARD.notServed)),
    ),
    h(CONTROLS[field.kind.type], {
      field,
      value,
      save,
      attributes: { id, disabled, 'aria-describedby': `${id}-help` },
    }),
    writer.hasFailed && writer.field === field && h('p', { className: 'rt-problem' }, writer.status),
    isForNotifications && value && permissionNote(askPermission),
  );
}

/**
 * @param {Wire.Text} label
 * @param {() => unknown} onClick
 * @param {object} attributes
 */
export function link(label, onClick, attributes = {}) {
  return h('button', { ...attributes, type: 'button', className: 'rt-link', onClick }, say(label));
}

/** The setting is the profile's, and the permission each browser's own. @param {() => unknown} askPermission */
function permissionNote(askPermission) {
  if (permission() === 'granted') return null;
  if (permission() === 'denied') return h('p', { className: 'rt-problem' }, say(CARD.notificationsBlocked));
  return h('p', { className: 'rt-problem' }, say(CARD.notificationsUnasked), ' ', link(CARD.allow, askPermission));
}
