// The bar above the composer: what is being waited for, or why the task is left unfinished.
import { createElement as h, useEffect, useReducer, useState } from 'react';
import { COMPOSER } from '../../lib/page.js';
import { icon } from '../icons.js';
import { ask } from '../route.js';
import { countdown, moment } from '../time.js';
import { paragraph, say } from '../words.js';
import { useRecovery } from './use-recovery.js';

/** Bridges the request between two waits, so that the bar does not blink through an outage. */
const LINGER_MS = 1200;
/** A longer wait reads better as a time of day. */
const LONGEST_COUNTDOWN_S = 600;
const KINDS = /** @type {const} */ ({
  retry: {
    in: COMPOSER.retryIn,
    at: COMPOSER.retryAt,
    due: COMPOSER.retrying,
    button: COMPOSER.retryNow,
    action: 'retry',
  },
  continuation: {
    in: COMPOSER.continueIn,
    at: COMPOSER.continueAt,
    due: COMPOSER.sending,
    button: COMPOSER.cancel,
    action: 'cancel',
  },
});

/** @param {SessionSeatProps} props */
export function StatusBar(props) {
  const { wait, explanation, isFailing } = useRecovery(props);
  const lastWait = useLingering(wait);
  if (wait) return h(Waiting, { wait, isOver: false, shownIn: props.sessionId });
  if (isFailing && lastWait?.kind === 'retry')
    return h(Waiting, { wait: lastWait, isOver: true, shownIn: props.sessionId });
  return explanation ? h(LeftBroken, explanation) : null;
}

/** @param {{wait: LiveWait, isOver: boolean, shownIn: string}} props */
function Waiting({ wait: { kind, sessionId, reason, until }, isOver, shownIn }) {
  const words = KINDS[kind];
  const secondsLeft = useSecondsLeft(isOver ? 0 : until);
  let when = say(words.due);
  if (secondsLeft > LONGEST_COUNTDOWN_S) when = say(words.at, { time: moment(until) });
  else if (secondsLeft > 0) when = say(words.in, { time: countdown(secondsLeft) });

  const why = paragraph(sessionId === shownIn ? null : say(COMPOSER.subagentWaits), say(reason));
  const onClick = () => isOver || ask(words.action, { sessionId });
  return h(
    'div',
    { className: 'rt-bar', 'data-kind': kind },
    icon('clock'),
    h('p', null, h('strong', { role: 'timer' }, when), h('span', { role: 'status' }, why)),
    h('button', { type: 'button', className: 'rt-button', 'aria-disabled': isOver, onClick }, say(words.button)),
  );
}

/** @param {Explanation} props */
function LeftBroken({ reason, leftBecause, resetAt, advice }) {
  const details = paragraph(
    leftBecause && say(leftBecause),
    resetAt === null ? null : say(COMPOSER.liftsAt, { time: moment(resetAt) }),
    say(advice ?? COMPOSER.continueHint),
  );
  return h(
    'div',
    { className: 'rt-bar', 'data-kind': 'left' },
    icon('notice'),
    h('p', { role: 'status' }, h('strong', null, say(reason)), h('span', null, details)),
  );
}

/** @param {LiveWait | undefined} wait */
function useLingering(wait) {
  const [last, setLast] = useState(wait);
  useEffect(() => {
    if (wait) return setLast(wait);
    const timer = setTimeout(() => setLast(undefined), LINGER_MS);
    return () => clearTimeout(timer);
  }, [wait]);
  return last;
}

/** Renders again as each second passes. @param {number} until in seconds since the epoch */
function useSecondsLeft(until) {
  const [, tick] = useReducer((count) => count + 1, 0);
  const leftMs = until * 1000 - Date.now();
  useEffect(() => {
    if (leftMs <= 0) return undefined;
    const timer = setTimeout(tick, leftMs % 1000);
    return () => clearTimeout(timer);
  });
  return Math.ceil(leftMs / 1000);
}
