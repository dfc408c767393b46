import { describe, expect, it } from 'vitest';
import { rule } from '../../../rules/dataflow/unfilled-placeholder.js';
import { createAgent } from '../../../src/model/agent.js';
import { literal } from '../../../src/model/expression.js';
import { createModel } from '../../../src/model/model.js';
import { plainText } from '../../../src/model/text.js';
import { createWorkflow, END } from '../../../src/model/workflow.js';
import { messagesOf } from '../../support/messages.js';

describe('a prompt that nothing fills', () => {
  const messages = (prompt, files) =>
    messagesOf('unfilled-placeholder')({ agents: { clerk: { prompt } } }, files);

  it.each([
    ['<preferences>\n{preferences}\n</preferences>', 'error: {preferences}'],
    ['Today: {{ date }}\nAgain: {{date}}', 'error: {{ date }}'],
    ['You work for {company} in sales.', 'warning: {company}'],
    ['Their address is "{{ $json.email }}".', 'error: {{ $json.email }}'],
    ['Use this format:\n\nName: {name}\n\nHistory: {history}', 'error: {history}'],
  ])('reports %j', async (prompt, start) => {
    expect(await messages(prompt)).toEqual([`${start} reaches the model unfilled`]);
  });

  it.each([
    'Return {"total": 1} or {}.',
    '```\n{code}\n```',
    '```markdown\n```js\na\n```\nFile: {path}\n```',
    'Use this structure:\n\n# Report\n\n## Team\n\n**Lead:** {lead}',
    'Write a filter, eg. AND({start}>=900).',
    'Write `{name}` where it goes.',
    'Greet them with "Hello {name}".',
    'Call GET /orders/{id} first.',
    '## Output\n\nSome words.\n\nTitle: {title}',
    'Use \\frac{top}{bottom} for the set {x}.',
  ])('leaves %j alone', async (prompt) => {
    expect(await messages(prompt)).toEqual([]);
  });

  it('reports a prompt once', async () => {
    expect(await messages('Name: {name}\nCity: {city}')).toEqual([
      'error: {name}, {city} reach the model unfilled',
    ]);
  });

  it('gives only a note for a file that the application may fill', async () => {
    expect(await messages({ file: 'prompt.md' }, { 'prompt.md': 'Today: {date}' })).toEqual([
      expect.stringMatching(/^note/),
    ]);
  });
});

describe('a template', () => {
  const span = { file: 'agent.py', start: 0, end: 0 };
  const agentWith = (text, template) =>
    createAgent({
      name: 'clerk',
      span,
      prompts: [{ role: 'system', text: plainText(text, span), template }],
    });
  const slotsIn = (parts) =>
    [...rule.check({ model: { ...createModel(), ...parts } })].map(({ subject }) => subject.name);

  it.each([
    ['braces', '{a} {b.c} {{literal}}', ['a'], ['b']],
    ['braces', '{{a}}', ['a'], ['a']],
    ['braces', '{a}', undefined, []],
    ['mustache', '{{a}} {{ b }} {literal}', ['a'], ['b']],
    ['mustache', '{a}', ['a'], ['a']],
    ['mustache', '{{#items}}{{name}}{{/items}}', ['items'], []],
    ['state', '{a} {{b}} {c?} {artifact.d} {user:e}', ['a'], ['b']],
  ])('%s: %s with %j', (syntax, text, supplied, unfilled) => {
    expect(slotsIn({ agents: [agentWith(text, { syntax, supplied })] })).toEqual(unfilled);
  });

  it('needs the state to be set before the agent runs', () => {
    const agent = agentWith('{draft}', { syntax: 'state', supplied: [] });
    const [runs, sets] = [
      { kind: 'agent', agent },
      { kind: 'set', values: { draft: { value: literal(''), span } } },
    ];
    const inOrder = (first, second) => {
      const node = (id, action, to) => ({
        id,
        kind: 'step',
        span,
        action,
        exit: { kind: 'next', target: { to, span } },
      });
      const nodes = [node('a', first, 'b'), node('b', second, END)];
      return slotsIn({
        agents: [agent],
        workflows: [createWorkflow({ name: 'main', span, starts: [{ to: 'a', span }], nodes })],
      });
    };
    expect(inOrder(sets, runs)).toEqual([]);
    expect(inOrder(runs, sets)).toEqual(['draft']);
  });
});
