// The answers to the actions of `bridge/recovery/tasks.js`. Each but `history` is null while the worker is down.

interface Answers {
  news: number | null;
  history: Wire.History & { health: Health; featuresOff: Wire.Text[] };
  notices: Wire.Notices | null;
  testNotification: boolean | null;
}

interface ReportProps extends SlotProps {
  openSession(sessionId: string): void;
}
