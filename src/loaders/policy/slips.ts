import { APPROVED, type Contract, type Fact } from '../../model/contract.js';
import { referencesIn, type Expression } from '../../model/expression.js';
import { selectorsOf } from '../../model/invariant.js';
import { propertiesOf } from '../../model/schema.js';
import type { Span } from '../../model/span.js';
import type { Tool } from '../../model/tool.js';
import { isGlob, matchesName } from '../../policy/selectors.js';
import { didYouMean } from '../../source/suggest.js';
import { MultiMap } from '../../util/multi-map.js';
import type { Context } from './context.js';
import type { Matches } from './contracts.js';

/** The facts that a contract gives or asks for. */
function factsOf({ requires, establishes, gates }: Contract): Fact[] {
  const gated = gates.flatMap((gate) => ('fact' in gate ? gate.fact : []));
  return [...[...requires, ...establishes].map(({ fact }) => fact), ...gated];
}

/** To invalidate a misspelt fact would leave the real one standing. */
export function checkInvalidatedFacts({ policy, model, problems }: Context): void {
  const contracts = [...policy.tools, ...model.tools].map(({ contract }) => contract);
  const known = new Set([
    APPROVED,
    ...policy.events.map(({ fact }) => fact),
    ...contracts.flatMap(factsOf).map(({ name }) => name),
  ]);
  for (const { name, span } of policy.tools.flatMap(({ contract }) => contract.invalidates)) {
    if (known.has(name)) continue;
    const message = `"${name}" is invalidated, but nothing establishes, checks or requires it.`;
    problems.add(span, message + didYouMean(name, known));
  }
}

/** All the parameters of some tools. Nothing, if any of them may have more. */
function parametersOf(tools: Iterable<Tool>): Set<string> | undefined {
  const names = new Set<string>();
  for (const { input } of tools) {
    if (!input || input.partial || input.json.additionalProperties) return undefined;
    if (['$ref', 'allOf', 'anyOf', 'oneOf'].some((key) => key in input.json)) return undefined;
    for (const name of propertiesOf(input.json).keys()) names.add(name);
  }
  return names.size > 0 ? names : undefined;
}

function argumentsIn(expression: Expression | undefined): string[] {
  const references = expression ? referencesIn(expression) : [];
  return references.flatMap(({ root, path }) => (root === 'args' ? path.slice(0, 1) : []));
}

/** A fact's key must be a parameter of the tool. A condition's argument must not be a slip for one. */
export function checkParameters(matches: Matches, { model, problems }: Context): void {
  for (const [{ contract, pattern, needsApproval }, tools] of matches) {
    const parameters = parametersOf(tools);
    if (!parameters) continue;
    const subject = isGlob(pattern)
      ? `No tool that matches "${pattern}" has a`
      : `"${pattern}" has no`;
    const check = (used: Expression | undefined, span: Span, isKey: boolean): void => {
      for (const name of argumentsIn(used).filter((each) => !parameters.has(each))) {
        const near = didYouMean(name, parameters);
        if (near) problems.add(span, `${subject} parameter "${name}".${near}`);
        else if (isKey) model.strayArguments.push({ name, span, user: pattern });
      }
    };
    for (const { keys, span } of [...factsOf(contract), ...contract.invalidates]) {
      for (const key of keys) check(key, span, true);
    }
    for (const { when, fact } of contract.requires) check(when, fact.span, false);
    for (const { value, span } of contract.where) check(value, span, false);
    if (needsApproval && 'when' in needsApproval)
      check(needsApproval.when, needsApproval.span, false);
  }
}

/** To sum or count by an argument that no call has would prove the invariant for nothing. */
export function checkInvariantArguments({ policy, model, problems }: Context): void {
  const byName = MultiMap.groupBy(model.tools, ({ name }) => name);
  const toolsMatching = (pattern: string): Tool[] =>
    byName.get(pattern) ?? model.tools.filter(({ name }) => matchesName(pattern, name));
  for (const invariant of policy.invariants) {
    const summed = invariant.form === 'sum' ? invariant.argument[0] : undefined;
    const used = [summed, invariant.per?.split('.')[0]].filter((name) => name !== undefined);
    const selectors = used.length > 0 ? selectorsOf(invariant) : [];
    if (selectors.some(({ effects, except }) => except || effects.length > 0)) continue;
    const patterns = selectors.flatMap((selector) => selector.patterns);
    const parameters = parametersOf(patterns.flatMap(toolsMatching));
    for (const name of used) {
      if (!parameters || parameters.has(name)) continue;
      const message = `No tool of the invariant "${invariant.name}" has a parameter "${name}".`;
      const near = didYouMean(name, parameters);
      if (near) problems.add(invariant.span, message + near);
      else model.strayArguments.push({ name, span: invariant.span, user: invariant.name });
    }
  }
}
