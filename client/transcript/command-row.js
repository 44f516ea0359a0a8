// The row of the plugin's command. DSH's own does not say which command it shows, so no rule could hide it.
import { createElement as h } from 'react';
import { COMMAND, COMPOSER } from '../../lib/page.js';
import { icon } from '../icons.js';
import { say } from '../words.js';

/** @param {{node: CommandNode}} props */
export function CommandRow({ node: { outcome } }) {
  return h(
    'div',
    { className: 'rt-command', 'data-state': outcome?.kind ?? 'running' },
    icon('prompt'),
    h('span', null, COMMAND),
    h('span', { 'aria-hidden': true }, '·'),
    h('span', null, outcome?.text ?? say(outcome ? COMPOSER.commandDone : COMPOSER.commandRunning)),
  );
}
