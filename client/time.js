// Durations and moments as people say them.
import { language } from './words.js';

export const UNIT_MS = { millisecond: 1, second: 1000, minute: 60_000, hour: 3_600_000, day: 86_400_000 };
/** @typedef {keyof typeof UNIT_MS} Unit */
export const UNIT_NAMES = /** @type {Unit[]} */ (Object.keys(UNIT_MS));

/** The largest unit that gives `ms` exactly, in wholes or halves. @param {number} ms */
export function unitFor(ms) {
  return UNIT_NAMES.findLast((unit) => ms >= UNIT_MS[unit] && (2 * ms) % UNIT_MS[unit] === 0) ?? 'second';
}

/** "15 minutes" @param {number} ms */
export function duration(ms) {
  const unit = unitFor(ms);
  return amount(ms / UNIT_MS[unit], unit, 'long');
}

/**
 * The word that follows `count` in a menu of units: "day", "days", "ms".
 * @param {number} count
 * @param {Unit} unit
 */
export function unitName(count, unit) {
  return amount(count, unit, unit === 'millisecond' ? 'short' : 'long').replace(/^\S+\s/, '');
}

/** "1m 5s" @param {number} seconds */
export function countdown(seconds) {
  const rest = amount(seconds % 60, 'second', 'narrow');
  return seconds < 60 ? rest : `${amount(Math.floor(seconds / 60), 'minute', 'narrow')} ${rest}`;
}

/**
 * The time of day, with the date unless that is today's.
 * @param {number} epochSeconds
 * @param {Intl.DateTimeFormatOptions} [further]
 */
export function moment(epochSeconds, further) {
  const date = new Date(epochSeconds * 1000);
  const isToday = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(language.getSnapshot(), {
    ...(isToday ? {} : { month: 'short', day: 'numeric' }),
    hour: '2-digit',
    minute: '2-digit',
    hourCycle: 'h23',
    ...further,
  });
}

/**
 * @param {number} count
 * @param {Unit} unit
 * @param {'long' | 'short' | 'narrow'} unitDisplay
 */
function amount(count, unit, unitDisplay) {
  const text = count.toLocaleString(language.getSnapshot(), { style: 'unit', unit, unitDisplay });
  // DSH sets a space between a number and Chinese text, and writes seconds with one character.
  return text.replace(/(\d)(\p{Script=Han})/u, '$1 $2').replace('秒钟', '秒');
}
