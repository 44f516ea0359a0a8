// Tasks that die without an error. Each slice watches for one way, and carries out what the worker decides.
import { turnsOf } from '../dsh/projection.js';
import { ReplyWatch } from '../dsh/reply-watch.js';
import { followWork } from '../dsh/work.js';
import { watchDroppedStreams } from './dropped-streams.js';
import { watchEarlyStops } from './early-stops.js';
import { watchLoops } from './loops.js';
import { watchStalls } from './stalls.js';
import { watchTextCalls } from './text-calls.js';
import { watchToolLoops } from './tool-loops.js';

/** @type {(door: Door, parts: Parts) => void} */
export function installRescue(door, parts) {
  const { worker, settings } = parts;
  /** @type {Rescue} */
  const rescue = {
    worker,
    settings,
    replies: new ReplyWatch(door),
    workOf: followWork(door),
    isOn: (setting) => Boolean(settings()[setting]) && !settings().paused,
    record: (session, reason) =>
      worker.tell('rescued', { sessionId: session.id, turn: turnsOf(session).view.turn, reason }),
  };
  // A reply's end reaches them in this order.
  parts.stalls = watchStalls(door.for('stalls'), rescue);
  watchLoops(door.for('loops'), rescue);
  watchToolLoops(door.for('loops'), rescue);
  watchTextCalls(door.for('early-stops'), rescue);
  watchDroppedStreams(door.for('early-stops'), rescue);
  watchEarlyStops(door.for('early-stops'), rescue);
}
