// The parts of DSH's page that the plugin uses.

declare module '*.css' {
  const text: string;
  export default text;
}

interface Observable<T> {
  getSnapshot(): T;
  subscribe(listener: () => void): () => void;
}

/** A hook that renders again only when the selected part changes. */
type Selector<State> = <Part>(select: (state: State) => Part) => Part;

interface SessionSummary {
  displayTitle: string;
  running: boolean;
  origin?: 'subagent';
  parentId?: string;
  projectionValues?: Record<string, unknown>;
}

interface SessionList {
  byId: Record<string, SessionSummary | undefined>;
}

interface SlotProps {
  useSessions: Selector<SessionList>;
}

interface SessionRowProps extends SlotProps {
  sessionId: string;
}

interface SessionSnapshot {
  /** The prompts that are on their way from this page. One that will open a turn is placed in the transcript. */
  pendingSubmissions?: { placement: 'transcript' | 'queued' | 'steering' }[];
}

interface SessionSlotProps extends SessionRowProps {
  /** Its selectors run at every streamed token. The list changes far less often. */
  useSession: Selector<SessionSnapshot>;
  useInput: Selector<{ draft: string; attachmentIds: string[] }>;
  useProjection<Value>(key: string): Value | undefined;
}

/** The projection `turnOutline`. A response is the start of the turn's last answer. */
type TurnOutline = { turn: number; response: string }[];

interface CommandNode {
  outcome: { kind: 'success' | 'error'; text?: string } | null;
}

type Values = Record<string, any>;
type Edit = { op: 'set'; path: [string]; value: unknown } | { op: 'unset'; path: [string] };

interface FormSnapshot {
  status: 'loading' | 'ready' | 'unavailable';
  /** What applies. */
  value?: Values;
  /** What would apply without the user's changes. */
  base?: Values;
  writable: boolean;
}

interface ConfigForm extends Observable<FormSnapshot> {
  /** Resolves false when DSH refuses. */
  mutate(edits: Edit[]): Promise<boolean>;
}

interface ModelGroup {
  id: string;
  name: string;
  models: { id: string; name: string }[];
}

interface SessionRemote {
  /** There is no value when DSH refuses. */
  modelCatalog(): Promise<{ value?: { groups: ModelGroup[] } }>;
}

/** A list slot takes an `id` and an `order`, a keyed one a `key`. */
interface Slot {
  name: string;
  id?: string;
  order?: number;
  key?: string;
}

interface PageContext {
  effect(start: () => () => void): void;
  on(event: 'connection/reset', listener: () => void): void;
  inject(services: string[], apply: (scope: PageContext) => void): void;
  get(service: 'uiWorkspace'): { openSession(sessionId: string): void } | undefined;
  slots: {
    inject(name: string, register: () => unknown): void;
    register(slot: Slot, component: import('react').FunctionComponent<any>): unknown;
  };
  locale: Observable<unknown> & { resolveText(text: Wire.Text): string };
  sessions: { list: Observable<SessionList> };
  remote: { session: SessionRemote };
  configForms: { get(entryId: string): ConfigForm };
}
