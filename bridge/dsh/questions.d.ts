// How DSH puts a question to the human. Some callers name no agent.

interface DshWaterfalls {
  'user-questions/request'(request: { agent?: Agent }, next: () => Promise<unknown>): unknown;
}
