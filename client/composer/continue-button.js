// "Continue task", in the composer.
import { createElement as h, useEffect, useId, useRef, useState } from 'react';
import { BROKEN_ENDINGS, COMPOSER } from '../../lib/page.js';
import { icon } from '../icons.js';
import { endingAmong, useRounds } from '../rounds.js';
import { ask } from '../route.js';
import { settings } from '../settings.js';
import { useStore } from '../store.js';
import { say } from '../words.js';

/** DSH puts Stop in this spot as the turn starts, where the second half of a double click would hit it. */
const DONE_SHOWN_MS = 700;
const ICONS = /** @type {const} */ ({ ready: 'play', busy: 'spinner', done: 'check', failed: 'exclamation' });
const CAPTIONS = {
  ready: COMPOSER.continueTask,
  busy: COMPOSER.sending,
  done: COMPOSER.sent,
  failed: COMPOSER.notSent,
};

/** @typedef {{phase: keyof typeof ICONS, turn?: number, reason?: Wire.Text}} Attempt */
/** @type {Attempt} */
const READY = { phase: 'ready' };

/** @param {SessionSeatProps} props */
export function ContinueButton(props) {
  const { sendBecomesContinue } = useStore(settings);
  const ending = endingAmong(useRounds(props), BROKEN_ENDINGS);
  const isFree = props.useSessions(({ byId }) => {
    const session = byId[props.sessionId];
    return session !== undefined && !session.running && session.origin !== 'subagent';
  });
  const isDraftEmpty = props.useInput((input) => input.draft === '' && input.attachmentIds.length === 0);
  const [{ phase, reason }, send] = useAttempt(props.sessionId, ending?.turn);
  const captionId = useId();

  /** @param {import('react').MouseEvent} event */
  async function onClick({ currentTarget }) {
    if (await send()) handFocusToDraft(currentTarget);
  }

  const isUnderWay = phase === 'busy' || phase === 'done';
  if (!isDraftEmpty || !(isUnderWay || (ending && isFree))) return null;
  return h(
    'span',
    { className: 'rt-continue-seat', 'data-phase': phase, 'data-covers-send': sendBecomesContinue || undefined },
    h(
      'button',
      {
        type: 'button',
        className: 'rt-continue',
        'aria-label': say(COMPOSER.continueTask),
        'aria-disabled': isUnderWay,
        'aria-describedby': phase === 'failed' ? captionId : undefined,
        // As with Send, the caret stays in the draft.
        onMouseDown: (/** @type {import('react').MouseEvent} */ event) => event.preventDefault(),
        onClick,
      },
      icon(ICONS[phase]),
    ),
    h(
      'span',
      {
        id: captionId,
        className: 'rt-caption',
        role: phase === 'failed' ? 'alert' : 'status',
        'aria-hidden': phase === 'ready',
      },
      say(CAPTIONS[phase], { reason: reason ? say(reason) : '' }),
    ),
  );
}

/**
 * @param {string} sessionId
 * @param {number | undefined} turn the broken one, if there is one
 * @returns {[Attempt, () => Promise<boolean>]} the function says whether it continued the task
 */
function useAttempt(sessionId, turn) {
  const [attempt, setAttempt] = useState(READY);
  // State lags behind a fast second click.
  const isSending = useRef(false);

  useEffect(() => {
    if (attempt.phase !== 'done') return undefined;
    const timer = setTimeout(() => setAttempt(READY), DONE_SHOWN_MS);
    return () => clearTimeout(timer);
  }, [attempt]);

  async function send() {
    if (isSending.current || attempt.phase === 'done') return false;
    isSending.current = true;
    setAttempt({ phase: 'busy' });
    const { ok, reason } = (await ask('continue', { sessionId, turn })) ?? { ok: false, reason: COMPOSER.unreachable };
    setAttempt(ok ? { phase: 'done' } : { phase: 'failed', turn, reason });
    isSending.current = false;
    return ok;
  }

  return [attempt.phase === 'failed' && attempt.turn !== turn ? READY : attempt, send];
}

/** The button is about to go, and would take the keyboard's place with it. @param {Element} button */
function handFocusToDraft(button) {
  if (button !== document.activeElement) return;
  const draft = button.closest('[data-composer-card]')?.querySelector('[contenteditable]');
  if (draft instanceof HTMLElement) draft.focus();
}
