// The checks that the code already makes, as facts for the policy to require.
import { partsOf, type Binary, type Expression } from '../../model/expression.js';
import { holdingsOf, type Holding, type Model } from '../../model/model.js';
import { printExpression } from '../../model/print-expression.js';
import { MultiMap } from '../../util/multi-map.js';
import { splitWords } from '../../util/words.js';
import { LITERAL_NAME } from './yaml.js';

export interface Offer {
  /** The entry under `tools` that requires it. */
  readonly key: string;
  readonly tool: string;
  readonly name: string;
  /** The name with its keys. */
  readonly fact: string;
  readonly definition: string;
}

const MAX_WORDS = 12;
const OPERATORS: Partial<Record<Binary['operator'], string>> = {
  '==': 'is',
  '!=': 'is not',
  '<': 'below',
  '<=': 'at most',
  '>': 'above',
  '>=': 'at least',
  '&&': 'and',
  '||': 'or',
  includes: 'includes',
  startsWith: 'starts with',
};

/** One for each part of a precondition that a defined fact can say. No fact gets a name in `taken`. */
export function offersOf(model: Model, taken: Iterable<string>): Offer[] {
  const used = new Set(taken);
  const names = new Map<string, string>();
  const offer = (key: string, tool: string, condition: Expression): Offer => {
    const definition = printExpression(condition);
    const name = names.get(definition) ?? freshName(condition, used);
    names.set(definition, name);
    const keys = keysOf(condition).join(', ');
    return { key, tool, name, fact: keys ? `${name}(${keys})` : name, definition };
  };
  const namesakes = MultiMap.groupBy(holdingsOf(model), ({ binding }) => binding.name);
  return [...namesakes].flatMap(([tool, holdings]) => {
    if (!LITERAL_NAME.test(tool)) return [];
    const shared = sharedBy(holdings);
    const scopes = MultiMap.groupBy(holdings, ({ agent, workflow }) => (agent ?? workflow)?.name);
    const scoped = [...scopes].flatMap(([scope = '', own]) =>
      [...(LITERAL_NAME.test(scope) ? sharedBy(own) : [])]
        .filter(([text]) => !shared.has(text))
        .map(([, condition]) => ({ key: `${scope}/${tool}`, condition })),
    );
    return [
      ...[...shared.values()].map((condition) => offer(tool, tool, condition)),
      ...scoped.map(({ key, condition }) => offer(key, tool, condition)),
    ];
  });
}

/** The conditions that hold in every one of the places, by their text. */
function sharedBy(holdings: readonly Holding[]): Map<string, Expression> {
  const [first = [], ...others] = holdings.map(({ binding: { precondition } }) =>
    (precondition ? conjunctsOf(precondition) : [])
      .filter(isDefinable)
      .map((condition) => [printExpression(condition), condition] as const),
  );
  return new Map(
    first.filter(([text]) => others.every((list) => list.some(([other]) => other === text))),
  );
}

function conjunctsOf(condition: Expression): Expression[] {
  return condition.kind === 'binary' && condition.operator === '&&'
    ? [condition.left, condition.right].flatMap(conjunctsOf)
    : [condition];
}

function isDefinable(condition: Expression): boolean {
  return partsOf(condition).every((part) =>
    part.kind === 'reference'
      ? part.root === 'args' || part.root === 'session'
      : ['literal', 'not', 'binary', 'record'].includes(part.kind),
  );
}

/** The arguments that select its records. */
function keysOf(condition: Expression): string[] {
  const keys = partsOf(condition).flatMap((part) =>
    part.kind === 'record' && part.key.kind === 'reference' && part.key.root === 'args'
      ? part.key.path.slice(0, part.key.path.length === 1 ? 1 : 0)
      : [],
  );
  return [...new Set(keys)];
}

function freshName(condition: Expression, used: Set<string>): string {
  const words = splitWords(inWords(condition)).slice(0, MAX_WORDS).join('_');
  // One word alone could be a word of the language, or the built-in `approved`.
  const stem = /^\p{L}.*_/u.test(words) ? words : `is_${words}`;
  let name = stem;
  for (let count = 2; used.has(name); count++) name = `${stem}_${String(count)}`;
  used.add(name);
  return name;
}

function inWords(part: Expression): string {
  switch (part.kind) {
    case 'reference':
      return `${part.root === 'session' ? 'session' : ''} ${part.path.join(' ')}`;
    case 'record':
      return part.path.join(' ') || 'record';
    case 'not':
      return `not ${inWords(part.operand)}`;
    case 'binary':
      return `${inWords(part.left)} ${OPERATORS[part.operator] ?? ''} ${inWords(part.right)}`;
    default:
      return printExpression(part);
  }
}
