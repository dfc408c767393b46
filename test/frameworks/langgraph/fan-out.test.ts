import { describe, expect, it } from 'vitest';
import { check } from '../../support/project.js';
import { py } from './support.js';

const POLICY = `version: 1
invariants:
  - { name: one-refund, call: refund, atMost: 1 }
  - { name: one-report, call: look_up, atMost: 1 }
`;

async function verdicts(fan: string) {
  const source = `def fan(state):
    ${fan}
def pay(state):
    refund.invoke({"order": state["order"]})
def report(state):
    look_up.invoke({"order": "all"})
g = StateGraph(dict)
g.add_node(pay).add_node(report).add_conditional_edges(START, fan).add_edge("pay", "report")
graph = g.compile()`;
  const { obligations } = await check(py(source, { 'antecede.yaml': POLICY }));
  return ['one-refund', 'one-report'].map(
    (name) => obligations.find((one) => JSON.stringify(one).includes(name))?.verdict,
  );
}

describe('a Send', () => {
  it.each([
    'return [Send("pay", {"order": o}) for o in state["orders"]]',
    'sends = []\n    for o in state["orders"]:\n        sends.append(Send("pay", {"order": o}))\n    return sends',
    'return [Send("pay", {"order": "a"}), Send("pay", {"order": "b"})]',
  ])('repeats its target, and not the node after it: %s', async (fan) => {
    expect(await verdicts(fan)).toEqual(['violated', 'proved']);
  });

  it('runs its target once when it stands alone', async () => {
    expect(await verdicts('return [Send("pay", {"order": "a"})]')).toEqual(['proved', 'proved']);
  });
});
