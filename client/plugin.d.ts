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
  check: { name: string; expected: Wire.Text; example: string } | null;
}

/** The answer to each action of the plugin's route. */
interface Answers {
  state: Omit<Wire.State, 'revision'> & {
    /** Null while the worker is down. */
    revision: number | null;
    /** A continuation of `brokenSessionId` is being decided or waited for. */
    isPending: boolean;
    now: number;
  };
  /** There are no ids while the worker is down. */
  broken: { sessionIds: string[] | null; now: number };
  explain: Wire.Explanation | null;
  retry: { ok: boolean };
  cancel: { ok: boolean };
  continue: { ok: boolean; reason: Wire.Text };
  uptime: { seconds: number };
}

/** What has been entered in a field and is not saved. */
interface Draft {
  value: unknown;
  /** As it was typed. */
  text?: string;
  unit?: import('./time.js').Unit;
  problem?: 'invalid' | 'refused' | 'unsent';
}

interface ControlProps {
  field: Field;
  sessions: SessionList;
  /** What DSH holds. */
  value: any;
  draft: Draft | undefined;
  edit(draft: Draft): void;
  /** Saves the draft, if there is one. */
  commit(): void;
  discard(): void;
  /** Edits and commits. */
  save(value: unknown): void;
  /** What ties the control to its row. */
  attributes: { id: string; disabled: boolean; 'aria-describedby': string; 'aria-invalid'?: boolean };
}
