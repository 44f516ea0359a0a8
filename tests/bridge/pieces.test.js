import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FOLDS, NO_PIECES } from '../../bridge/dsh/pieces.js';
import { PRODUCER_KIND, TRIGGERS } from '../../lib/contract.js';

const input = (source) => ['user/message', { id: 'input', source }];
const ours = (trigger, marks) => input({ kind: PRODUCER_KIND, trigger, ...marks });
const TURN = ['turn/start', {}];
const CONTINUE = [TURN, ours(TRIGGERS.BY_HAND)];
const CUT = { stream: [{ chunk: { reason: { kind: 'max-tokens' } } }] };

function reply(text, more) {
  return ['assistant/message', { message: { id: text, content: [{ type: 'text', text }] }, stream: [], ...more }];
}

/** A reply that was kept going, and follows `keeps` characters of the answer. */
function piece(text, keeps) {
  const steer = ours(TRIGGERS.PIECE, { keeps });
  return [['agent/inbox/spliced', { inserted: [steer[1]] }], reply(text), ['step/start', {}], steer];
}

const TWO = [...piece('One ', 0), ...piece('two ', 4)];
const CASES = {
  'pieces add up': [TWO, 'One two ', 4, true],
  'a piece may take back the end of the last': [[...TWO, ...piece('2 ', 4)], 'One 2 ', 6, true],
  'a whole reply closes the answer': [[...TWO, reply('One two three.')], '', 0, false],
  'a join that is still cut is the first piece of what remains': [
    [...TWO, reply('One two 3', CUT)],
    'One two 3',
    1,
    false,
  ],
  'Continue asks for the rest': [[reply('One ', CUT), ...CONTINUE], 'One ', 2, true],
  'a snapshot leaves with the pieces': [[...TWO, input({ kind: 'time-context' })], 'One two ', 5, true],
  'a break keeps the pieces': [[...TWO, ...CONTINUE], 'One two ', 5, true],
  "another producer's turn does not ask for it": [[...TWO, TURN, input({ kind: 'goal' })], 'One two ', 4, false],
  'a cut in such a turn begins a new answer': [[...TWO, TURN, ...piece('Other', 0)], 'Other', 2, true],
  'nor does a nudge ask for it': [[reply('One ', CUT), ours(TRIGGERS.PIECE)], 'One ', 1, false],
  'a word from the human closes it': [[...TWO, input({ kind: 'user' })], '', 0, false],
  'text ahead of a cut call is no answer': [
    [reply('Writing.', { stream: [{ chunk: { blockType: 'tool-call' } }, ...CUT.stream] })],
    '',
    0,
    false,
  ],
  'a stopped reply that was never cut is no piece': [[reply('Work', { interrupted: true })], '', 0, false],
};

function fold(events) {
  return events.reduce((state, [type, data], seq) => FOLDS[type](state, { data, seq }) ?? state, NO_PIECES);
}

for (const [name, [events, ...expected]] of Object.entries(CASES)) {
  test(name, () => {
    const { text, messages, isAskedFor } = fold(events);
    assert.deepEqual([text, messages.length, isAskedFor], expected);
  });
}

test('a stopped piece is kept apart until the worker has spliced it', () => {
  const events = [...TWO, reply('two thr', { interrupted: true }), ...CONTINUE];
  assert.deepEqual([fold(events).text, fold(events).stopped], ['One two ', ['two thr']]);
  const { text, stopped } = fold([...events, ...piece('three ', 8)]);
  assert.deepEqual([text, stopped], ['One two three ', []]);
});
