// One setting's row.
import { createElement as h, useId, useReducer } from 'react';
import { CARD } from '../../lib/page.js';
import { permission } from '../notifications.js';
import { say } from '../words.js';
import { complaintAbout } from './checks.js';
import { CONTROLS } from './controls.js';
import { isCustomised } from './use-writer.js';

/** Pressing such a link does not leave the input, which would try to save it. */
const KEEPS_FOCUS = { onMouseDown: (/** @type {Event} */ event) => event.preventDefault() };

/**
 * @param {object} props
 * @param {Field} props.field
 * @param {Draft | undefined} props.draft
 * @param {FormSnapshot} props.snapshot
 * @param {import('./use-writer.js').Writer} props.writer
 * @param {SessionList} props.sessions
 * @param {import('react').ReactNode} props.below
 */
export function FieldRow({ field, draft, snapshot, writer, sessions, below }) {
  const id = useId();
  const [, refresh] = useReducer((count) => count + 1, 0);
  const { value: values = {}, writable } = snapshot;
  const isServed = field.name in values;
  const value = values[field.name] ?? field.default;
  const disabled = !writable || !isServed || (field.needs !== null && !values[field.needs]);
  const isForNotifications = field.name === 'browserNotifications';
  const askPermission = () => Notification.requestPermission().then(refresh);

  const edit = (/** @type {Draft} */ next) => writer.edit(field, next);
  const commit = () => void writer.commit(field);
  const discard = () => writer.discard(field);

  /** @param {unknown} next */
  function save(next) {
    // A browser puts the question only in answer to a click.
    if (isForNotifications && next && permission() === 'default') void askPermission();
    edit({ value: next });
    commit();
  }

  function reset() {
    document.getElementById(id)?.focus();
    void writer.reset([field]);
  }

  const resetLink = link(CARD.reset, reset, { 'aria-label': say(CARD.resetField, { label: say(field.label) }) });
  const problem = draft?.problem;
  const attributes = { id, disabled, 'aria-describedby': `${id}-help`, 'aria-invalid': problem && true };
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
        isCustomised(snapshot, field) && writable && resetLink,
      ),
      h(Help, { id: `${id}-help`, field, help: isServed ? field.help : CARD.notServed, problem, commit, discard }),
    ),
    h(CONTROLS[field.kind.type], { field, sessions, value, draft, edit, commit, discard, save, attributes }),
    isForNotifications && value && permissionNote(askPermission),
    below,
  );
}

/** @param {{id: string, field: Field, help: Wire.Text, problem: Draft['problem'], commit(): void, discard(): void}} props */
function Help({ id, field, help, problem, commit, discard }) {
  const canBeInvalid = field.kind.max !== undefined || field.check !== null;
  const room = {
    'data-room-if-invalid': canBeInvalid ? `${complaintAbout(field)} ${say(CARD.discard)}` : undefined,
    'data-room-if-refused': [CARD.refused, CARD.tryAgain, CARD.discard].map((words) => say(words)).join(' '),
  };
  return h(
    'div',
    { id, className: 'rt-help', ...room },
    h('p', null, say(help)),
    problem &&
      h(
        'p',
        { className: 'rt-problem', role: 'alert' },
        problem === 'invalid' ? complaintAbout(field) : say(CARD[problem]),
        ' ',
        problem !== 'invalid' && link(CARD.tryAgain, commit, KEEPS_FOCUS),
        ' ',
        link(CARD.discard, discard, KEEPS_FOCUS),
      ),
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
