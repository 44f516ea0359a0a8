// What the page gets from Python, in its tables and over the route. The dataclasses there say what each field means.

interface Field {
  name: string;
  default: unknown;
  group: string;
  kind: {
    type: string;
    min?: number;
    max?: number;
    options?: Record<string, Wire.Text>;
    multiline?: boolean;
    pattern?: string;
  };
  label: Wire.Text;
  help: Wire.Text;
  expected: Wire.Text;
  common: boolean;
  needs: string | null;
}

interface LiveWait {
  sessionId: string;
  kind: 'retry' | 'continuation';
  reason: Wire.Text;
  until: number;
}

interface Explanation {
  reason: Wire.Text;
  advice: Wire.Text | null;
  resetAt: number | null;
  leftBecause: Wire.Text | null;
}

type Outcome = keyof typeof import('../lib/page.js').OUTCOMES;

interface JournalRecord {
  at: number;
  outcome: Outcome;
  sessionId: string;
  reason: Wire.Text;
  resetAt: number | null;
}

/** The answer to each action of `bridge/page/route.js`. */
interface Answers {
  state: {
    /** Null while the worker is down. */
    revision: number | null;
    waits: LiveWait[];
    notices: JournalRecord[];
    /** A continuation of `brokenSessionId` is being decided or waited for. */
    isPending: boolean;
    now: number;
  };
  broken: { sessionIds: string[]; now: number };
  history: { recent: JournalRecord[]; totals: Partial<Record<Outcome, number>>; health: Health };
  explain: Explanation | null;
  retry: { ok: boolean };
  cancel: { ok: boolean };
  continue: { ok: boolean; reason: Wire.Text };
}

interface ControlProps {
  field: Field;
  value: any;
  /** Resolves once DSH has taken or refused the value. */
  save(value: unknown): Promise<void>;
  /** What ties the control to its row. */
  attributes: { id: string; disabled: boolean; 'aria-describedby': string };
}
