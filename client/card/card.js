// The settings card on the plugin's page: a summary, the few common settings, and the rest folded by group.
import { Fragment, createElement as h, useEffect, useId, useState } from 'react';
import { CARD, ENTRY_ID, FIELDS, GROUPS } from '../../lib/page.js';
import { icon } from '../icons.js';
import { settings } from '../settings.js';
import { follow, useStore } from '../store.js';
import { say } from '../words.js';
import { FieldRow } from './field.js';
import { History, healthBadge, useHistory } from './history.js';
import { summarise } from './summary.js';
import { isCustomised, useWriter } from './use-writer.js';

/** @type {Field[]} */
const ALL_FIELDS = FIELDS;

/** @param {SeatProps & {form: ConfigForm}} props */
export function Card(props) {
  const { form, useSessions } = props;
  const [snapshot, setSnapshot] = useState(form.getSnapshot());
  useEffect(() => follow(form, setSnapshot), [form]);
  const values = useStore(settings);
  const history = useHistory(props);
  const [isOpen, setOpen] = useState(true);
  const bodyId = useId();

  if (snapshot.status === 'loading') return null;
  const isServed = snapshot.status === 'ready';
  const health = history?.health;
  const header = h(
    'button',
    {
      type: 'button',
      className: 'rt-header',
      'aria-expanded': isOpen,
      'aria-controls': bodyId,
      onClick: () => setOpen(!isOpen),
    },
    h('span', { className: 'rt-title' }, say(CARD.title)),
    health && healthBadge(health),
    icon('chevron'),
    h('span', { className: 'rt-summary' }, summarise(values)),
  );
  return h(
    'div',
    { className: 'rt-card' },
    isServed ? header : notice(say(CARD.noEntry, { entry: ENTRY_ID })),
    health?.trouble && health.state !== 'ready' && notice(say(health.trouble)),
    h(
      'div',
      { id: bodyId, hidden: !isOpen },
      isServed && h(Form, { form, snapshot }),
      history && health?.state === 'ready' && h(History, { history, useSessions }),
    ),
  );
}

/** @param {{form: ConfigForm, snapshot: FormSnapshot}} props */
function Form({ form, snapshot }) {
  const writer = useWriter(form);
  const customised = ALL_FIELDS.filter((field) => isCustomised(snapshot, field));
  const canReset = snapshot.writable && customised.length > 0;
  const row = (/** @type {Field} */ field) => h(FieldRow, { key: field.name, field, snapshot, writer });

  /** @param {[string, Wire.Text]} group */
  function folded([name, title]) {
    const fields = ALL_FIELDS.filter((field) => field.group === name && !field.common);
    const count = fields.filter((field) => customised.includes(field)).length;
    const tag = count > 0 && h('span', { className: 'rt-tag' }, say(CARD.customisedCount, { count }));
    return h(
      'details',
      { key: name, 'data-group': name },
      h('summary', null, say(title), tag, icon('chevron')),
      fields.map(row),
    );
  }

  return h(
    Fragment,
    null,
    !snapshot.writable && notice(say(CARD.readOnly)),
    ALL_FIELDS.filter((field) => field.common).map(row),
    h('h4', null, say(CARD.more)),
    Object.entries(GROUPS).map(folded),
    h(
      'div',
      { className: 'rt-footer' },
      h(
        'p',
        { role: 'status', className: writer.hasFailed ? 'rt-problem' : undefined },
        snapshot.writable && writer.status,
      ),
      h(
        'button',
        {
          type: 'button',
          className: 'rt-button',
          'aria-disabled': !canReset,
          onClick: () => canReset && writer.reset(customised),
        },
        say(CARD.resetAll),
      ),
    ),
  );
}

/** @param {string} text */
function notice(text) {
  return h('p', { className: 'rt-notice', role: 'status' }, icon('notice'), text);
}
