interface DshWaterfalls {
  'user-questions/request'(request: { agent?: Agent }, next: () => Promise<unknown>): unknown;
}
