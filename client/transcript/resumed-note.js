// The line under a turn that a restart cut off and that the plugin then resumed.
import { createElement as h } from 'react';
import { COMPOSER } from '../../lib/page.js';
import { icon } from '../icons.js';
import { useTurns } from '../turns.js';
import { say } from '../words.js';

/** @param {SessionSlotProps & {turn: {turn: number}}} props */
export function ResumedNote(props) {
  if (!useTurns(props)?.resumedTurns?.includes(props.turn.turn)) return null;
  return h('div', { className: 'rt-resumed' }, icon('again'), h('span', null, say(COMPOSER.resumed)));
}
