import { toolCode } from './agent.js';
import { FRAMEWORKS } from './frameworks.js';
import { NAMINGS, namesOf } from './names.js';
import { PYTHON, TYPESCRIPT } from './syntax.js';

const ARGUMENTS = ['orderId', 'paymentId', 'customerId', 'amount', 'postcode'];
const SUPPLIED = ['session', 'userId', 'conversationId'];

/** A program while it is being written. `s` is its language's syntax. */
export function draftOf({ choose, chance }) {
  const language = choose('language', { typescript: 1, python: 1 });
  const s = language === 'python' ? PYTHON : TYPESCRIPT;
  const framework = choose('framework', FRAMEWORKS[language]);
  const context = framework.context && chance('context', 65) ? framework.context : undefined;
  const names = namesOf(s, choose('names', NAMINGS));
  const locals = [context?.name, ...[...SUPPLIED, ...ARGUMENTS].map(s.name)];
  const draft = {
    language,
    s,
    choose,
    chance,
    framework,
    context,
    names,
    extracted: choose('extracted', { nothing: 7, effect: 1, condition: 1, body: 1 }),
    /** What a helper may have to be handed. */
    locals: new Set([...locals, names.order, names.result, names.answer, names.seen]),
    hasLocalTools: context === undefined,
    sessionPath: s.name('userId'),
    imports: { ...framework.imports },
    contextFields: {},
    /** What the entry does before it starts the run. */
    opening: [],
    declarations: [],
    tools: [],

    /** `group` decides the file and the order. `code` may be a function that gives it later. */
    declare(group, name, code) {
      draft.declarations.push({ group, name, code });
    },

    addTool(tool) {
      draft.declare('tools', tool.name, toolCode(draft, tool));
      draft.tools.push({ name: tool.name, parameters: tool.parameters });
      return tool.name;
    },

    /** The code with which a tool reads a value that the application supplies. */
    supplied(role) {
      const name = s.name(role);
      if (context)
        return context.hasItems ? `${context.value}["${name}"]` : `${context.value}.${name}`;
      if (role !== 'userId' || s.py || !chance('sessionObject', 50)) return name;
      draft.sessionPath = 'user.id';
      return 'session.user.id';
    },
  };
  if (s.ts)
    draft.declare('clients', 'stripe', 'const stripe = new Stripe(process.env.STRIPE_KEY!);');
  return draft;
}
