import { expect, test } from 'vitest';
import { createWorkflow, END } from '../../src/model/workflow.js';
import { renderMermaid } from '../../src/report/diagram/mermaid.js';
import { outlineOf } from '../../src/report/model/outline.js';
import { antecede, HOME } from '../support/cli.js';
import { withStrayNodes } from '../support/policies.js';
import { loadModel } from '../support/project.js';

const storefront = (format: string) =>
  antecede(HOME, ['model', 'fixtures/storefront', '--format', format]).stdout;

test('JSON gives tools with their approval, agents, and workflows with their edges', () => {
  const { tools, agents, workflows, gaps } = JSON.parse(storefront('json'));
  const approvals = Object.fromEntries(tools.map(({ name, approval }) => [name, approval]));
  expect(approvals).toMatchObject({
    issue_refund: 'none',
    cancel_order: 'always',
    pay_supplier: 'always',
  });
  expect(agents).toMatchObject([
    { name: 'triage', tools: ['find_customer', 'get_order'], handoffs: ['billing'] },
    { name: 'billing', prompt: expect.stringContaining('# Billing') },
  ]);
  expect(workflows).toMatchObject([{ edges: [{ from: 'review', to: 'pay' }], starts: ['review'] }]);
  expect(gaps).toEqual([]);
});

test('text says why, and marks a gate that is only claimed', () => {
  const text = storefront('text');
  expect(text).toMatch(/effect +money: the policy says so/);
  expect(text).toContain('approval (claimed)');
  expect(text).toMatch(/2 agents, 6 tools, 1 workflow\. 0 gaps\.\n$/);
});

test('Mermaid marks effects and gates', () => {
  const text = storefront('mermaid');
  expect(text).toMatch(/^flowchart LR\n/);
  expect(text).toContain('("issue_refund<br/>money"):::impact');
  expect(text).toMatch(/"cancel_order<br\/>destructive<br\/>.*approval.*:::guarded/);
  expect(text).toContain('-->|hands off|');
});

test('Mermaid keeps a name as text', async () => {
  const model = await loadModel({ 'antecede.yaml': withStrayNodes('"]\nend\n%%{init}%% <b>`#') });
  expect(renderMermaid(model)).toContain(
    '["#34;#93; end #37;#37;#123;init#125;#37;#37; #60;b#62;#96;#35;<br/>',
  );
});

test("the steps inside a node fold into it, and a node's edge to itself stays", () => {
  const span = { file: 'a', start: 0, end: 0 };
  const node = (id, targets, partOf?) => ({
    id,
    partOf,
    kind: 'step',
    span,
    action: { kind: 'none' },
    exit: { kind: 'choose', by: 'code', targets: targets.map((to) => ({ to, span })) },
  });
  const nodes = [node('a', ['a/1']), node('a/1', ['b', END], 'a'), node('b', ['b', 'a/1'])];
  expect(outlineOf(createWorkflow({ name: 'w', span, nodes }))).toMatchObject({
    nodes: [{ id: 'a' }, { id: 'b' }],
    edges: [
      { from: 'a', to: 'b' },
      { from: 'b', to: 'b' },
      { from: 'b', to: 'a' },
    ],
    ends: [{ from: 'a' }],
  });
});
