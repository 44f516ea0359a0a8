// Someone else's plugin: switches to the spare model when a request fails with "try the spare".
export function apply(ctx) {
  const switched = new WeakSet();
  ctx.on('agent/request-error', ({ agent, failure }, next) => {
    if (!failure.message.includes('try the spare') || switched.has(agent)) return next();
    switched.add(agent);
    return { kind: 'retry' };
  });
  ctx.on(
    'agent/request',
    async ({ agent }, next) => ({ ...(await next()), ...(switched.has(agent) && { model: 'drill-spare' }) }),
    { prepend: true },
  );
}
