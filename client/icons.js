// Line icons on a 16 px grid, as DSH draws its own.
import { createElement as h } from 'react';

const RING = 'M14.5 8a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0';
const PATHS = {
  play: 'M5 2.75v10.5L13.5 8z',
  spinner: 'M8 2a6 6 0 1 1-6 6',
  check: 'M2.75 8.5l3.5 3.5 7-7.5',
  exclamation: 'M8 2.5V9M8 13v.1',
  clock: `${RING}M8 4.5V8l2.5 1.5`,
  notice: `${RING}M8 4.75v4M8 11v.25`,
  paused: `${RING}M6.5 5.75v4.5M9.5 5.75v4.5`,
  chevron: 'M4 6l4 4 4-4',
  swap: 'M2.5 5.5h11l-3-3M13.5 10.5h-11l3 3',
  again: 'M13.5 8a5.5 5.5 0 1 1-1.9-4.15L13.5 5.5m0-3v3h-3',
  up: 'M8 13V3M4 7l4-4 4 4',
  close: 'M4 4l8 8M12 4l-8 8',
  prompt: 'M2.5 4l4 4-4 4M9 12.5h4.5',
};

/** @param {keyof typeof PATHS} name */
export function icon(name) {
  const attributes = { className: 'rt-icon', 'data-icon': name, viewBox: '0 0 16 16', 'aria-hidden': true };
  return h('svg', attributes, h('path', { d: PATHS[name] }));
}
