// The turn rail's marks for turns that the plugin opened. The rail has no slot, so this works through CSS.
import { useEffect, useMemo, useRef } from 'react';
import { useTurns } from '../turns.js';
import { settings } from '../settings.js';
import { useStore } from '../store.js';
import closedRail from './closed-rail.css';
import { sessionStyle } from './session-style.js';

/** DSH's distance between marks, and the band at each end in which they fade. */
const PITCH_PX = 10;
const FADE_PX = 24;
const SCROLLER = 'nav > [class*="_scroller"]';

/** By the value of `continuedRailMarks`. @type {Record<string, (ours: number[], outline: TurnOutline) => string[]>} */
const RULES = {
  keep: () => [],
  // The card's first line would read "Turn 7". It stays where there is no answer to show.
  preview: (ours) => [
    `& ${cardOf(ours)} > :first-child:not(:only-child) { display: none; }`,
    `& ${cardOf(ours)} > * { margin-top: 0; }`,
  ],
  hide(ours, outline) {
    const count = outline.length;
    // DSH shows no rail for a single turn.
    if (count - ours.length < 2) return ['& nav:has([class*="_marks"]) { display: none; }'];
    const shifts = ours.map((first, nth) => {
      const run = Array.from({ length: (ours[nth + 1] ?? count) - first }, (_, offset) => first + offset);
      return `& ${SCROLLER} ${marks(run)}, & ${cardOf(run)} { --rt-shift: ${(nth + 1) * PITCH_PX}px; }`;
    });
    return [
      `& nav { --rt-gap: ${ours.length * PITCH_PX}px; }`,
      `& ${SCROLLER} ${marks(ours)} { visibility: hidden; pointer-events: none; }`,
      ...shifts,
      ...continuedAnswers(ours, outline),
      closedRail,
    ];
  },
};

/** @param {SessionSlotProps} props */
export function RailMarks(props) {
  const { continuedRailMarks: mode } = useStore(settings);
  const ownTurns = useTurns(props)?.ownTurns;
  /** The rail is indexed like this. @type {TurnOutline | undefined} */
  const outline = props.useProjection('turnOutline');
  const rules = useMemo(() => {
    const isOurs = new Set(ownTurns);
    const ours = (outline ?? []).flatMap(({ turn }, index) => (isOurs.has(turn) ? [index] : []));
    return outline && ours.length > 0 ? RULES[mode](ours, outline) : [];
  }, [mode, ownTurns, outline]);

  const style = useRef(/** @type {HTMLStyleElement | null} */ (null));
  useEffect(() => {
    const conversation = style.current?.closest('[data-conversation-session]');
    if (!(conversation instanceof HTMLElement)) return undefined;
    conversation.addEventListener('animationstart', keepCurrentInView);
    return () => conversation.removeEventListener('animationstart', keepCurrentInView);
  }, [rules.length > 0]);

  return rules.length > 0 ? sessionStyle(props.sessionId, rules, style) : null;
}

/**
 * Gives the hover card of each continued question the answer that its hidden turns came to.
 * @param {number[]} ours
 * @param {TurnOutline} outline
 */
function continuedAnswers(ours, outline) {
  /** By the question's index. @type {Map<number, string>} */
  const answers = new Map();
  let question = -1;
  for (const [nth, index] of ours.entries()) {
    if (ours[nth - 1] !== index - 1) question = index - 1;
    if (outline[index].response) answers.set(question, outline[index].response);
  }
  return [...answers].map(
    ([index, answer]) =>
      `& ${cardOf([index])} { &::after { content: "${CSS.escape(answer)}"; } & > * + * { display: none; } }`,
  );
}

/** @param {number[]} indexes */
function marks(indexes) {
  return `:is(${indexes.map((index) => `[data-index="${index}"]`).join(',')})`;
}

/** The hover card, while it shows one of these marks. @param {number[]} indexes */
function cardOf(indexes) {
  return `${SCROLLER}:has(${marks(indexes)}[aria-describedby]) + [role="tooltip"]`;
}

/** DSH scrolls the rail to the current mark by that mark's old position. @param {AnimationEvent} event */
function keepCurrentInView({ animationName, target: mark }) {
  if (animationName !== 'rt-became-current' || !(mark instanceof Element)) return;
  const rail = mark.closest('nav');
  if (!rail || rail.matches(':hover')) return;
  const { top, height } = rail.getBoundingClientRect();
  const offset = mark.getBoundingClientRect().top - top;
  if (offset < FADE_PX || offset > height - FADE_PX) mark.closest(SCROLLER)?.scrollBy(0, offset - height / 2);
}
