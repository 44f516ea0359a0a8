import { createElement as h } from 'react';
import { PACKAGE } from '../../lib/page.js';

/**
 * Rules that apply inside one session's conversation, for as long as they are rendered.
 * @param {string} sessionId
 * @param {string[]} rules in which `&` is the conversation
 * @param {import('react').Ref<HTMLStyleElement>} [ref]
 */
export function sessionStyle(sessionId, rules, ref) {
  const css = `[data-conversation-session="${CSS.escape(sessionId)}"] {\n${rules.join('\n')}\n}`;
  return h('style', { 'data-plugin': PACKAGE, ref }, css);
}
