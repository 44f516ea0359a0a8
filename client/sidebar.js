// The mark on sessions that are left broken.
import { createElement as h } from 'react';
import { BROKEN_ENDINGS, COMPOSER } from '../lib/page.js';
import { icon } from './icons.js';
import { endingAmong, roundsIn } from './rounds.js';
import { ask, start } from './route.js';
import { createStore, useStore } from './store.js';
import { say } from './words.js';

/** DSH's cached projections miss the end of a session that a crash cut off, so the worker reads those logs. */
const leftBroken = createStore(/** @type {Answers['broken']} */ ({ sessionIds: [], now: 0 }));

export function followLeftBroken() {
  return start(async (signal) => leftBroken.set((await ask('broken', {}, signal)) ?? leftBroken.getSnapshot()));
}

/** @param {SeatProps & {sessionId: string}} props */
export function BrokenMark({ sessionId, useSessions }) {
  const found = useStore(leftBroken);
  const isBroken = useSessions(({ byId }) => {
    const session = byId[sessionId];
    if (!session || session.running) return false;
    const rounds = roundsIn(session);
    const hasEndedSince = (rounds?.ending?.at ?? 0) > found.now;
    return endingAmong(rounds, BROKEN_ENDINGS) !== null || (found.sessionIds.includes(sessionId) && !hasEndedSince);
  });
  if (!isBroken) return null;
  const label = say(COMPOSER.unfinished);
  return h('span', { className: 'rt-mark', role: 'img', 'aria-label': label, title: label }, icon('paused'));
}
