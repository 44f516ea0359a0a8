// The test button for `notifyUrl`, and how the latest notification fared.
import { createElement as h, useState } from 'react';
import { REPORT } from '../../lib/page.js';
import { ask } from '../route.js';
import { settings } from '../settings.js';
import { useStore } from '../store.js';
import { moment } from '../time.js';
import { language, say } from '../words.js';

/** @param {{history: Answers['history'] | undefined}} props */
export function DeliveryTest({ history }) {
  const { notifyUrl } = useStore(settings);
  const [isSending, setSending] = useState(false);
  const [isUnanswered, setUnanswered] = useState(false);
  if (!notifyUrl || history?.health.state !== 'ready') return null;

  async function send() {
    setSending(true);
    setUnanswered(!(await ask('testNotification', { language: language.getSnapshot() })));
    setSending(false);
  }

  const { delivery } = history;
  let result = delivery && say(REPORT.lastDelivery, { time: moment(delivery.at), result: say(delivery.result) });
  if (isUnanswered) result = say(REPORT.testUnanswered);
  const hasFailed = !isSending && (isUnanswered || delivery?.isDelivered === false);
  return h(
    'div',
    { className: 'rt-delivery' },
    h(
      'button',
      { type: 'button', className: 'rt-button', 'aria-disabled': isSending, onClick: () => isSending || send() },
      say(REPORT.sendTest),
    ),
    h(
      'p',
      { role: 'status', className: hasFailed ? 'rt-problem' : undefined },
      isSending ? say(REPORT.sending) : result,
    ),
  );
}
