// The tool that the obligation is about.
import { gated } from './gate.js';
import { extractedBody, extractedEffect, withScope } from './helpers.js';
import { freeWords } from './words.js';

export function refund({ s }, target) {
  return s.ts
    ? `await stripe.refunds.create({ payment_intent: ${target}, amount });`
    : `stripe.Refund.create(payment_intent=${target}, amount=amount)`;
}

/** `first` and `then` stand on each side of the effect, behind the gate if there is one. */
export function addAction(draft, { name, description, parameters, gate, effect, first, then }) {
  const { s } = draft;
  const done = s.return(s.text('Done.'));
  const acts = [first, extractedEffect(draft, effect), then];
  const isWrapped = gate !== undefined && draft.chance('gate.inWrapper', 15);
  const wrapper = isWrapped ? declareWrapper(draft, gate, parameters) : undefined;
  const body = gate && !isWrapped ? gated(draft, gate, { effect: acts, done }) : [acts, done];
  return draft.addTool({
    name,
    description,
    parameters,
    wrapper,
    body: extractedBody(draft, body),
  });
}

function declareWrapper(draft, gate, parameters) {
  const { s, names } = draft;
  const code = s.ts
    ? typescriptWrapper(draft, gate, parameters)
    : decorator(draft, gate, parameters);
  draft.declare('tools', names.wrapper, code);
  return names.wrapper;
}

function typescriptWrapper(draft, gate, parameters) {
  const { s, names, context } = draft;
  const body = gated(draft, gate, { done: 'return inner(input, options);' });
  const used = freeWords(s, body);
  const needed = parameters.filter((parameter) => used.has(parameter));
  const handler = s.block('async (input: any, options: any) =>', [
    needed.length > 0 && `const { ${needed.join(', ')} } = input;`,
    used.has(context?.name) && `const ${context.pattern} = options;`,
    body,
  ]);
  return s.function(names.wrapper, ['inner'], s.return(handler));
}

function decorator(draft, gate, parameters) {
  const { s, names, context } = draft;
  const used = freeWords(s, [gate.before, gate.clauses.map(({ allow }) => allow)]);
  const isNamed = context?.isLast || parameters.some((parameter) => used.has(parameter));
  const own = isNamed ? parameters : ['*args', '**kwargs'];
  const given = context?.isLast ? [...own, context.name] : [context?.name, ...own].filter(Boolean);
  const body = gated(draft, gate, { done: `return await inner(${given.join(', ')})` });
  return s.function(
    names.wrapper,
    ['inner'],
    [
      '@functools.wraps(inner)',
      s.function('wrapper', given, withScope(draft, body), true),
      'return wrapper',
    ],
  );
}
