// The projection: what the log says about the latest turn and about the plugin's own turns.
import { AUTOMATIC_TRIGGERS, BROKEN_ENDINGS, PRODUCER_KIND, PROJECTION_KEY, TRIGGERS } from '../../lib/contract.js';
import { Unavailable } from './guard.js';
import { isOutput, textOf } from './messages.js';

const MAX_FAILURE_CHARS = 16_384;
const PROMPT_CHARS = 300;

/** @type {((session: Session) => Turns) | undefined} */
let read;

/** @param {Door} door */
export function projectTurns(door) {
  read = door.project({ key: PROJECTION_KEY, stateVersion: 2, init, folds: FOLDS, view: (state) => state.view });
}

/** @param {Session} session */
export function turnsOf(session) {
  if (!read) throw new Unavailable('there is no projection');
  return read(session);
}

/** @returns {Turns} */
export function init() {
  return {
    view: { turn: 0, ending: null, isFailing: false, ownTurns: [], joinedPieces: [] },
    step: 0,
    streak: 0,
    resumes: 0,
    humanInputs: 0,
    trigger: null,
    sent: null,
    hasOutput: false,
    failure: null,
    isHumanTurn: false,
    followsBreak: false,
    isGoalDriven: false,
    prompt: '',
  };
}

/**
 * @param {Ending | null} ending
 * @param {string[]} endings one of the contract's lists
 */
export function isAmong(ending, endings) {
  return ending !== null && endings.includes(ending.abortedBy ? `${ending.kind}/${ending.abortedBy}` : ending.kind);
}

/**
 * @param {DshFailure} failure
 * @param {number} time
 * @param {boolean} afterOutput
 * @returns {Given.Failure}
 */
export function describeFailure({ code, message, status, providerRetryAfterMs }, time, afterOutput) {
  return {
    code,
    message: message.slice(0, MAX_FAILURE_CHARS),
    status: status ?? null,
    retryAfterS: providerRetryAfterMs === undefined ? null : providerRetryAfterMs / 1000,
    afterOutput,
    at: time / 1000,
  };
}

/** @type {Folds<Turns>} */
export const FOLDS = {
  'turn/start': (state, { data }) => ({
    ...show(state, { turn: data.turn, ending: null }),
    step: 0,
    trigger: state.sent?.trigger ?? null,
    sent: state.sent && { ...state.sent, trigger: null },
    hasOutput: false,
    failure: null,
    isHumanTurn: false,
    followsBreak: isAmong(state.view.ending, BROKEN_ENDINGS),
  }),

  'step/start': (state, { data }) => ({ ...state, step: data.step }),

  // A continuation counts from when it is queued, since its turn may well fail before logging it.
  'agent/inbox/spliced'(state, { data: { inserted } }) {
    const message = inserted.find(isContinuation);
    if (!message || message.id === state.sent?.id) return undefined;
    const { trigger } = message.source;
    const isAutomatic = AUTOMATIC_TRIGGERS.includes(trigger);
    return {
      ...state,
      sent: { id: message.id, trigger },
      streak: isAutomatic ? state.streak + 1 : 0,
      resumes: isAutomatic ? state.resumes + Number(trigger === TRIGGERS.RESUME) : 0,
    };
  },

  'user/message'(state, { data }) {
    if (isContinuation(data)) {
      const { turn, ownTurns } = state.view;
      const opened = state.isHumanTurn ? state : show(state, { ownTurns: [...ownTurns, turn] });
      return { ...opened, followsBreak: false };
    }
    if (data.source.kind !== 'user') return undefined;
    // A break disarms a goal, and a human who prompts after one has taken over.
    const isGoalDriven = state.isGoalDriven && !(state.followsBreak && state.trigger === null);
    const humanInputs = state.humanInputs + 1;
    const prompt = textOf(data.content).slice(0, PROMPT_CHARS);
    return { ...state, streak: 0, resumes: 0, trigger: null, prompt, humanInputs, isHumanTurn: true, isGoalDriven };
  },

  'assistant/attempt'(state, { data: { stream }, time }) {
    const failure = stream.at(-1)?.chunk?.reason?.failure;
    if (!failure) return undefined;
    const afterOutput = stream.some((/** @type {{type: string}} */ record) => record.type.endsWith('-chunks'));
    const failing = state.view.isFailing ? state : show(state, { isFailing: true });
    return { ...failing, failure: describeFailure(failure, time, afterOutput) };
  },

  'assistant/message'(state, { data: { message } }) {
    const hasOutput = state.hasOutput || message.content.some(isOutput);
    if (state.failure === null && hasOutput === state.hasOutput) return undefined;
    return { ...(state.view.isFailing ? show(state, { isFailing: false }) : state), hasOutput, failure: null };
  },

  'developer/message'(state, { data: { turn, message } }) {
    const { kind, joinedStep } = message.source;
    if (kind !== PRODUCER_KIND || joinedStep === undefined) return undefined;
    return show(state, { joinedPieces: [...state.view.joinedPieces, [turn, joinedStep]] });
  },

  'turn/end'(state, { data: { turn, reason }, time }) {
    // Not every error comes from the last failed attempt, and only the attempt knows whether output had begun.
    const isLastAttempt = !reason.error || reason.error.code === state.failure?.code;
    const ending = {
      turn,
      at: time / 1000,
      kind: reason.kind,
      abortedBy: reason.reason?.kind ?? null,
      hook: reason.reason?.reason ?? null,
      failure: isLastAttempt ? state.failure : describeFailure(reason.error, time, false),
    };
    return { ...show(state, { ending, isFailing: false }), streak: reason.kind === 'completed' ? 0 : state.streak };
  },

  'goal/change': (state, { data }) =>
    data.operation === 'create' || data.operation === 'resume' ? { ...state, isGoalDriven: true } : undefined,

  // A fork starts with a clean slate: the ending that it inherits is its parent's.
  'session/end-seed': (state, { data }) =>
    data.inherited ? { ...show(state, { ending: null }), streak: 0, resumes: 0, isGoalDriven: false } : undefined,
};

/** @param {Message} message */
function isContinuation({ source }) {
  return source.kind === PRODUCER_KIND && source.trigger !== TRIGGERS.PIECE;
}

/**
 * The page is sent the view whenever its identity changes, so only this function makes a new one.
 * @param {Turns} state
 * @param {Partial<TurnsView>} changes
 */
function show(state, changes) {
  return { ...state, view: { ...state.view, ...changes } };
}
