import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { turnsIn } from '../../bridge/dsh/projection.js';
import * as claims from '../../bridge/dsh/prompts.js';
import * as unfinished from '../../bridge/dsh/unfinished.js';

/** `tests/unit/test_log_tail.py` puts the same cases to the log summary. */
const CASES = JSON.parse(readFileSync(new URL('../data/turns.json', import.meta.url), 'utf8'));

const event = (type, data = {}) => ({ type, time: 1000, data, surfaceOp: 'append' });
const fold = ({ init, FOLDS }, events) =>
  events.reduce((state, each) => FOLDS[each.type]?.(state, each) ?? state, init());
const message = (id, kind = 'user', source = {}) => ({ id, content: [], source: { kind, ...source } });
const splice = (data) => event('agent/inbox/spliced', { target: 'next-turn', start: 0, inserted: [], ...data });
const start = (turn) => event('turn/start', { turn });
const end = (kind, by) => event('turn/end', { turn: 1, reason: { kind, reason: by && { kind: by } } });
const OPENED = event('session/end-seed');

for (const { name, events, isLeftOpen, ending, counts } of CASES) {
  test(`agrees with the log summary: ${name}`, () => {
    // As DSH repairs a log when it opens it.
    const repair = {
      type: 'turn/end',
      time: events.at(-1).time,
      data: { turn: ending?.turn, reason: { kind: 'interrupted' } },
    };
    const turns = turnsIn(isLeftOpen ? [...events, repair, OPENED] : events);
    const { failure, ...rest } = turns.view.ending ?? {};
    assert.deepEqual(turns.view.ending && { ...rest, code: failure?.code ?? null }, ending);
    assert.deepEqual(Object.fromEntries(Object.keys(counts).map((key) => [key, turns[key]])), counts);
  });
}

test('only a broken turn that a restart went on from is shown as resumed', () => {
  const after = (kind, trigger) => {
    const ours = message('a', 'dsh-restart-task', { trigger });
    return turnsIn([start(1), end(kind), splice({ inserted: [ours] }), start(2)]).view.resumedTurns;
  };
  assert.deepEqual(
    [after('interrupted', 'resume'), after('interrupted', 'by-hand'), after('completed', 'resume')],
    [[1], [], []],
  );
});

test('an interrupted turn stays unfinished through reminders, until the human or the plugin takes it up', () => {
  const reminded = [
    start(1),
    end('interrupted'),
    start(2),
    event('user/message', message('r', 'schedule')),
    end('completed'),
  ];
  const ours = splice({ inserted: [message('a', 'dsh-restart-task', { trigger: 'by-hand' })] });
  const sequels = [[], [start(3), end('completed')], [start(3), event('user/message', message('p'))], [ours, start(3)]];
  const kinds = sequels.map((sequel) => turnsIn([...reminded, ...sequel]).passedOver?.kind);
  assert.deepEqual(kinds, ['interrupted', 'interrupted', undefined, undefined]);
});

test('a compaction shows from the end of a turn to the start of the next', () => {
  const compacted = event('compaction/summary');
  const logs = [
    [start(1), compacted, end('completed')],
    [start(1), end('completed'), compacted],
    [start(1), end('completed'), compacted, start(2)],
  ];
  assert.deepEqual(
    logs.map((events) => turnsIn(events).view.isCompacted),
    [false, true, false],
  );
});

const CREATED = event('goal/change', { operation: 'create' });
const ARMED = event('goal/change', { operation: 'resume' });
for (const [name, events, isCutOff] of [
  ['its own turn failed', [start(1), CREATED, end('error')], true],
  ['DSH went down between its rounds', [start(1), CREATED, end('completed'), OPENED], true],
  ['it was armed again and broke again', [CREATED, end('error'), ARMED, start(2), end('interrupted'), OPENED], true],
  ['it is at work', [start(1), CREATED, end('completed')], false],
  ['a turn after Stop failed', [start(1), CREATED, end('aborted', 'user'), start(2), end('error')], false],
  ['a turn after a restart crashed', [CREATED, end('completed'), OPENED, start(2), end('interrupted'), OPENED], false],
  ['it belongs to the parent of a fork', [CREATED, event('session/end-seed', { inherited: true }), OPENED], false],
]) {
  test(`a goal is ${isCutOff ? '' : 'not '}cut off when ${name}`, () => {
    assert.equal(fold(unfinished, events).goal === 'cut-off', isCutOff);
  });
}

const CALL = event('tool/call', { name: 'bash', callId: 'c' });
const ASKED = event('approval/asked', { id: 'a', callId: 'c' });
const decided = (outcome) => event('approval/decided', { id: 'a', outcome });
const result = (code) => event('tool/result', { message: { toolCallId: 'c' }, error: code && { code } });
const UNKNOWN = result('TOOL_OUTCOME_UNKNOWN');
for (const [name, events, expected] of [
  ['that reported back', [CALL, result()], []],
  ['that failed', [CALL, result('TIMEOUT')], []],
  ['that a crash cut off', [CALL, UNKNOWN], ['unknown']],
  ['whose approval a crash cut off', [CALL, ASKED, UNKNOWN], ['unapproved']],
  ['whose approval a shutdown cancelled', [CALL, ASKED, decided('cancelled'), result()], ['unapproved']],
  ['that was approved and then cut off', [CALL, ASKED, decided('allowed-once'), UNKNOWN], ['unknown']],
  ['that was rejected', [CALL, ASKED, decided('rejected'), result()], []],
  ['from before the latest prompt', [CALL, UNKNOWN, event('user/message', message('m'))], []],
]) {
  test(`a call ${name}`, () => {
    const cutOff = fold(unfinished, events).calls.filter((call) => call.isCutOff);
    assert.deepEqual(
      cutOff.map((call) => (call.approvalId ? 'unapproved' : 'unknown')),
      expected,
    );
  });
}

test('open todos outlast their turn', () => {
  const todos = ['completed', 'in_progress', 'pending'].map((status) => ({ status }));
  assert.equal(fold(unfinished, [event('todo/write', { todos }), end('completed'), start(2)]).openTodos, 2);
});

const CLAIMED = [splice({ inserted: [message('one'), message('two')] }), start(1), splice({ removedCount: 1 })];
for (const [name, events, expected] of [
  ['is unlogged', CLAIMED, [['one', false]]],
  ['has been logged', [...CLAIMED, event('user/message', message('one'))], []],
  [
    'outlasts a compaction',
    [...CLAIMED, { ...event('user/message', message('summary')), surfaceOp: {} }],
    [['one', false]],
  ],
  ['has been put back', [...CLAIMED, splice({ inserted: [message('one')] })], [['one', true]]],
  ['is not what the human removed', [...CLAIMED, splice({ removedCount: 1, outcome: 'canceled' })], [['one', false]]],
]) {
  test(`a claim ${name}`, () => {
    const { unlogged } = fold(claims, events);
    assert.deepEqual(
      unlogged.map((claim) => [claim.message.id, Boolean(claim.wasPutBack)]),
      expected,
    );
  });
}
