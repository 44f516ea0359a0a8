// Loads one copy of the plugin after another into the same DSH, which spares a start for each.
export const inject = ['connection'];

export function apply(ctx) {
  let loaded;
  ctx.connection.fetch.register({
    path: '/api/swap',
    methods: ['POST'],
    requestBody: 'buffered',
    async fetch(request) {
      const { url, config } = await request.json();
      await loaded?.dispose();
      loaded = undefined;
      try {
        loaded = ctx.root.plugin(await import(url), config);
        await loaded;
        return Response.json({});
      } catch (error) {
        // DSH's own loader, too, goes on without a plugin that does not load.
        return Response.json({ error: String(error) });
      }
    },
  });
}
