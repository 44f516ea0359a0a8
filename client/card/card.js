// The card on the plugin's page: a summary, the report, the few common settings, and the rest folded by group.
import { createElement as h, useEffect, useId, useState } from 'react';
import { CARD, ENTRY_ID } from '../../lib/page.js';
import { icon } from '../icons.js';
import { settings } from '../settings.js';
import { follow, useStore } from '../store.js';
import { say } from '../words.js';
import { Form } from './form.js';
import { History, healthBadge, useHistory } from './history.js';
import { summarise } from './summary.js';

/** @param {SlotProps & {form: ConfigForm, openSession(sessionId: string): void}} props */
export function Card(props) {
  const { form, useSessions, openSession } = props;
  const [snapshot, setSnapshot] = useState(form.getSnapshot());
  useEffect(() => follow(form, setSnapshot), [form]);
  const values = useStore(settings);
  const targetTitle = useSessions(({ byId }) => byId[values.targetSessionId]?.displayTitle);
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
    h('span', { className: 'rt-summary' }, summarise(values, targetTitle)),
  );
  return h(
    'div',
    { className: 'rt-card' },
    isServed ? header : notice(say(CARD.noEntry, { entry: ENTRY_ID })),
    health?.trouble && health.state !== 'ready' && notice(say(health.trouble)),
    history?.featuresOff.map((sentence) => notice(say(sentence))),
    isServed && !snapshot.writable && notice(say(CARD.readOnly)),
    h(
      'div',
      { id: bodyId, hidden: !isOpen },
      history && health?.state === 'ready' && h(History, { history, useSessions, openSession }),
      isServed && h(Form, { form, snapshot, history, useSessions }),
    ),
  );
}

/** @param {string} text */
function notice(text) {
  return h('p', { key: text, className: 'rt-notice', role: 'status' }, icon('notice'), text);
}
