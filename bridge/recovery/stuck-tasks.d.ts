interface Parts {
  /** `retryNow` says whether the session had a silent reply to end. */
  stalls?: { retryNow(sessionId: string): boolean };
}

/** What the slices for stuck tasks share. */
interface Rescue {
  worker: Parts['worker'];
  replies: import('../dsh/reply-watch.js').ReplyWatch;
  workOf(session: Session): Work;
  settings: Parts['settings'];
  /** Whether the worker is to be asked at all. */
  isOn(setting: string): boolean;
  /** Tells the journal. */
  record(session: Session, reason: Wire.Text): void;
}
