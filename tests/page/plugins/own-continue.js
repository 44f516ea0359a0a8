// Announces a continue button of DSH's own after a bad key, by the projection that later releases use for that.
const unchecked = { parse: (value) => value };

export const inject = ['sessionProjections'];

export function apply(ctx) {
  ctx.sessionProjections.register({
    key: 'conversationContinuation',
    stateVersion: 1,
    stateSchema: unchecked,
    init: () => ({ offer: null }),
    apply: (state, { type, data }) =>
      type === 'turn/end' && data.reason.error?.code === 'AUTH' ? { offer: { turn: data.turn } } : state,
    wire: { viewSchema: unchecked, view: ({ offer }) => offer },
  });
}
