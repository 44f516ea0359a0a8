// A session that is open in this process, as the rest of the bridge knows it.

/** @type {WeakMap<Agent, Session>} */
const sessions = new WeakMap();

export class Session {
  /** There is one for each agent, so it can key a map. @param {Agent} agent */
  static of(agent) {
    let session = sessions.get(agent);
    if (!session) sessions.set(agent, (session = new Session(agent)));
    return session;
  }

  /** @param {Agent} agent */
  constructor(agent) {
    /** DSH's own object, for the modules of this folder alone. */
    this.agent = agent;
    this.id = agent.id;
  }

  get isRunning() {
    return this.agent.status === 'running';
  }

  get isSubagent() {
    return this.agent.session.header.origin === 'subagent';
  }

  /** A fork names a parent too, but does not work for it. */
  get parentId() {
    return this.isSubagent ? this.agent.session.header.parentSession : undefined;
  }

  /** Started by the SDK or by `dsh headless`, whoever has it open now. */
  get isScripted() {
    return this.agent.session.header.agentPreset === undefined;
  }

  /** The provider and model of its latest request. */
  get route() {
    const { provider, model } = this.agent.session.requestHeader().config;
    return `${provider}/${model}`;
  }

  /** A message from the human waits for the next step. */
  get isSteered() {
    return this.agent.inbox.nextStep.some(isFromHuman);
  }
}

/** @param {Message} message */
export function isFromHuman(message) {
  return message.source.kind === 'user';
}
