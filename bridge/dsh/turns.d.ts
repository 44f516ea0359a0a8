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
  /** The conversation has been compacted since the latest turn ended. */
  isCompacted: boolean;
  /** The turns that the plugin opened. */
  ownTurns: number[];
  /** The broken turns that it went on from after a restart. */
  resumedTurns: number[];
  /** The turn and step of each piece whose text a later step holds joined. */
  joinedPieces: number[][];
}

interface Turns {
  view: TurnsView;
  step: number;
  /** These four are as in the worker's `Session`. */
  streak: number;
  paidAttempts: number;
  completedSteps: number;
  workingSince: number | null;
  humanInputs: number;
  trigger: Wire.Continue['trigger'] | null;
  /** The latest continuation, from when it is queued. */
  sent: { id: string; trigger: Wire.Continue['trigger'] | null } | null;
  hasOutput: boolean;
  /** The open step's latest failed request. */
  failure: Given.Failure | null;
  isHumanTurn: boolean;
  /** DSH has opened the session again since its latest turn. */
  isReopened: boolean;
  /** A turn that a restart cut off, and that only the likes of reminders have followed. */
  passedOver: Ending | null;
  /** How the human's latest prompt begins. */
  prompt: string;
}

/** What the latest turn left half done. */
interface Unfinished {
  tail: string;
  /** The calls of the latest reply that have not reported back, or whose outcome is unknown. */
  calls: (Given.ToolCall & { isCutOff: boolean; approvalId: string | null })[];
  openTodos: number;
  /** `cut-off` lasts until the next turn begins. */
  goal: 'at-work' | 'cut-off' | null;
}

interface Claims {
  inbox: Record<Input['target'], Message[]>;
  /** What the latest turn has taken from the inbox and not logged. */
  unlogged: (Input & { wasPutBack?: boolean })[];
  /** The messages that it has logged. */
  loggedIds: string[];
}
