// The parts of DSH that restarts rely on, beyond `dsh.d.ts`.

interface DshEvents {
  'internal/status'(fiber: { uid: number | null; state: number }): unknown;
}

interface StoredHeader {
  id: string;
  createdAt: number;
  cwd?: string;
  origin?: string;
  agentPreset?: string;
  parentSession?: string;
}

/** DSH's own readers of stored sessions, which know every format and every kind of storage. */
interface SessionReaders {
  list(): Promise<{ header: StoredHeader }[]>;
  inspect(id: string): Promise<{ meta: StoredHeader; events: LogEvent[] }>;
}
