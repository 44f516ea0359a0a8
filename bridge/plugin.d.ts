// The plugin's own data, as it crosses from the worker to the bridge and on to the page.
// The dataclasses of the same names in Python say what each field means.

interface Wording {
  en: string;
  zh: string;
}

/** A message, and the queue that it belongs in. */
interface Input {
  target: 'next-turn' | 'next-step';
  message: Message;
}

interface Failure {
  code: string;
  message: string;
  status: number | null;
  retryAfterS: number | null;
  afterOutput: boolean;
  at: number;
}

interface Ending {
  turn: number;
  at: number;
  kind: string;
  abortedBy: string | null;
  hook: string | null;
  failure: Failure | null;
}

/** What the page gets of the projection. */
interface RoundsView {
  turn: number;
  /** Null while a turn is open, and before the session's first turn of its own. */
  ending: Ending | null;
  /** The open step has had a failed request, so there may be a wait to show. */
  isFailing: boolean;
  /** The turns that the plugin opened. */
  ownTurns: number[];
  /** The turn and step of each piece whose text a later step holds joined. */
  joinedPieces: number[][];
}

interface Rounds {
  view: RoundsView;
  step: number;
  streak: number;
  resumes: number;
  humanInputs: number;
  trigger: string | null;
  /** The latest continuation, from when it is queued. */
  sent: { id: string; trigger: string | null } | null;
  hasOutput: boolean;
  /** The open step's latest failed request. */
  failure: Failure | null;
  isHumanTurn: boolean;
  followsBreak: boolean;
  /** A goal was at work, and no human has taken over since it broke. */
  isGoalDriven: boolean;
}

/** The fields of every decision in `decisions.py`; `action` says which are present. */
interface Decision {
  action: 'retry' | 'hand-over' | 'go-on' | 'let-end' | 'continue' | 'leave';
  reason: Wording;
  tally: object;
  othersFirst: boolean;
  skipDshRetry: boolean;
  instruction: string;
  carriesText: boolean;
  failureCode: string | null;
  trigger: string;
}

interface Answer {
  decision: Decision;
  summary: string;
  ticket: object | null;
  maySendEarly: boolean;
  awaitsReset: boolean;
}

interface Health {
  state: 'starting' | 'building' | 'ready' | 'down';
  trouble?: Wording;
  since?: number;
  python?: { version: string; path: string };
}
