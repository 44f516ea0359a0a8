// Hides the rows that the plugin caused. They are CSS rules, so rows that DSH pages in later are covered too.
import { PRODUCER_KIND } from '../../lib/page.js';
import { useTurns } from '../turns.js';
import { settings } from '../settings.js';
import { useStore } from '../store.js';
import { sessionStyle } from './session-style.js';

const OUR_MESSAGE = `[data-chat-node-key*="input-message${PRODUCER_KIND}:"]`;
const OUR_COMMAND = '[data-chat-flow-kind="command"]:has(.rt-command:not([data-state="error"]))';
/** Not `display: none`: DSH jumps to a turn, and keeps its place while paging, by where a row is. */
const COLLAPSED = 'height: 0; margin: 0 !important; overflow: hidden; visibility: hidden;';

/** @param {SessionSlotProps} props */
export function HiddenRows(props) {
  const { hideContinueRow } = useStore(settings);
  const { joinedPieces = [], resumedTurns = [] } = useTurns(props) ?? {};
  if (!hideContinueRow) return null;
  const rows = [OUR_MESSAGE, OUR_COMMAND, ...joinedPieces.map(pieceRow), ...resumedTurns.map(errorRow)];
  return sessionStyle(props.sessionId, [`& :is(${rows.join(', ')}) { ${COLLAPSED} }`]);
}

/** @param {number[]} piece */
function pieceRow([turn, step]) {
  return `[data-chat-node-key$="assistant-step${turn}:${step}"]`;
}

/** DSH's red "Task stopped", which `ResumedNote` replaces. @param {number} turn */
function errorRow(turn) {
  return `[data-chat-flow-kind="turn-error"][data-chat-turn="${turn}"]`;
}
