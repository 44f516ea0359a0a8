// The settings: the few common ones, the rest folded by group, and a footer that says what is saved.
import { Fragment, createElement as h } from 'react';
import { CARD, FIELDS, GROUPS } from '../../lib/page.js';
import { icon } from '../icons.js';
import { useStore } from '../store.js';
import { say } from '../words.js';
import { DeliveryTest } from './delivery.js';
import { drafts } from './drafts.js';
import { FieldRow } from './field.js';
import { isCustomised, useWriter } from './use-writer.js';

/** @type {Field[]} */
const ALL_FIELDS = FIELDS;

/** @param {SlotProps & {form: ConfigForm, snapshot: FormSnapshot, history: Answers['history'] | undefined}} props */
export function Form({ form, snapshot, history, useSessions }) {
  const sessions = useSessions((list) => list);
  const writer = useWriter(form, sessions);
  const entered = useStore(drafts);
  const customised = ALL_FIELDS.filter((field) => isCustomised(snapshot, field));
  const unsaved = ALL_FIELDS.filter((field) => entered[field.name]?.problem);

  /** @param {Field} field */
  function row(field) {
    const below = field.name === 'notifyUrl' && h(DeliveryTest, { history });
    return h(FieldRow, { key: field.name, field, draft: entered[field.name], snapshot, writer, sessions, below });
  }

  /** @param {[string, Wire.Text]} group */
  function folded([name, title]) {
    const fields = ALL_FIELDS.filter((field) => field.group === name && !field.common);
    const count = fields.filter((field) => customised.includes(field)).length;
    const summary = h(
      'summary',
      null,
      say(title),
      count > 0 && h('span', { className: 'rt-tag' }, say(CARD.customisedCount, { count })),
      fields.some((field) => unsaved.includes(field)) &&
        h('span', { className: 'rt-tag rt-problem' }, say(CARD.notSaved)),
      icon('chevron'),
    );
    return h('details', { key: name, 'data-group': name }, summary, fields.map(row));
  }

  const isEditing = writer.state !== 'saving' && ALL_FIELDS.some((field) => entered[field.name]);
  const labels = unsaved.map((field) => say(field.label)).join(say(CARD.betweenLabels));
  const status = labels ? say(CARD.notSavedFields, { labels }) : say(CARD[isEditing ? 'editing' : writer.state]);
  const hasProblem = labels || (!isEditing && writer.state === 'refused');
  const canReset = snapshot.writable && customised.length > 0;
  return h(
    Fragment,
    null,
    h('h4', null, say(CARD.settings)),
    ALL_FIELDS.filter((field) => field.common).map(row),
    h('h4', null, say(CARD.more)),
    Object.entries(GROUPS).map(folded),
    h(
      'div',
      { className: 'rt-footer' },
      h('p', { role: 'status', className: hasProblem ? 'rt-problem' : undefined }, snapshot.writable && status),
      writer.canUndo && button(CARD.undoReset, writer.undoReset, true),
      button(CARD.resetAll, () => writer.reset(customised), canReset),
    ),
  );
}

/**
 * @param {Wire.Text} label
 * @param {() => unknown} act
 * @param {boolean} isEnabled
 */
function button(label, act, isEnabled) {
  const onClick = () => isEnabled && act();
  return h('button', { type: 'button', className: 'rt-button', 'aria-disabled': !isEnabled, onClick }, say(label));
}
