// The state of the plugin's projection. The page reads its view.

interface Ending {
  turn: number;
  at: number;
  kind: string;
  abortedBy: string | null;
  hook: string | null;
  failure: Given.Failure | null;
}

/** What the page gets of the projection. */
interface TurnsView {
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

interface Turns {
  view: TurnsView;
  step: number;
  streak: number;
  resumes: number;
  humanInputs: number;
  trigger: Wire.Continue['trigger'] | null;
  /** The latest continuation, from when it is queued. */
  sent: { id: string; trigger: Wire.Continue['trigger'] | null } | null;
  hasOutput: boolean;
  /** The open step's latest failed request. */
  failure: Given.Failure | null;
  isHumanTurn: boolean;
  followsBreak: boolean;
  /** A goal was at work, and no human has taken over since it broke. */
  isGoalDriven: boolean;
  /** How the human's latest prompt begins. */
  prompt: string;
}
