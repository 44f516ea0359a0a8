// The page's way to the plugin. DSH admits only requests that carry its cookie.
import { ROUTE } from '../../lib/contract.js';

/** @typedef {(body: any, signal: AbortSignal) => unknown} Action */

/**
 * Serves each action as `POST <ROUTE>/<name>`, in the profiles that have a page.
 * @param {Door} door
 * @param {Record<string, Action>} actions
 */
export function serveActions(door, actions) {
  door.withServices(['connection', 'sessionPersistence', 'sessionController'], ({ ctx }) => {
    for (const [name, act] of Object.entries(actions)) {
      ctx.connection.fetch.register({
        path: `${ROUTE}/${name}`,
        methods: ['POST'],
        requestBody: 'buffered',
        fetch: (/** @type {Request} */ request) => respond(request, act),
      });
    }
  });
}

/**
 * What throws here fails one request of the page and no task, so it turns no feature off.
 * @param {Request} request
 * @param {Action} act
 */
async function respond(request, act) {
  const body = await request.json().catch(() => null);
  if (!body || typeof body !== 'object') return Response.json({ error: 'send a JSON object' }, { status: 400 });
  try {
    return Response.json((await act(body, request.signal)) ?? null);
  } catch (error) {
    return Response.json({ error: String(error) }, { status: 500 });
  }
}
