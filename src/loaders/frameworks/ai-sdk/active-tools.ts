import { whenHookReturns } from '../../../behaviour/hook-results.js';
import type { Hook, Protocol } from '../../../behaviour/stages.js';
import { equals } from '../../../code/evaluate/operators.js';
import { dependsOn } from '../../../code/flow.js';
import { conjunction, disjunction, testEach } from '../../../code/logic.js';
import { computed, literalValue, nothing, operation, stringValue } from '../../../code/make.js';
import { booleanOf, isNothing } from '../../../code/read.js';
import type { Slot, Value } from '../../../code/value.js';
import { showsHighImpact } from '../../../model/body.js';
import type { Span } from '../../../model/span.js';
import type { Binding } from '../../../model/tool.js';
import type { Kit } from '../../kit/kit.js';
import { fieldIn, isOneOf, isTruthy, mayAsk } from '../../kit/predicates.js';
import type { Dialect } from './dialect.js';
import { callOption, type Setting } from './setting.js';

/** The condition that a list of names lets a tool through. `otherwise` holds where there is no list. */
function lists(names: Value, name: string, otherwise: Value): Value {
  return testEach(names, (list) => {
    const { span } = list;
    const isIn = (whole: Value): Value => operation('in', [stringValue(name, span), whole], span);
    if (list.kind === 'list') {
      const tests = list.items.map(({ value, spread, maybe, only }) =>
        conjunction(
          [spread ? isIn(value) : isOneOf(value, name), ...(maybe ? [only ?? computed(span)] : [])],
          span,
        ),
      );
      return disjunction(tests, span);
    }
    if (isNothing(list)) return otherwise;
    const isAbsent = equals(list, nothing(span), span);
    return disjunction([conjunction([isAbsent, otherwise], span), isIn(list)], span);
  });
}

/** The condition that a run's own `activeTools` lets a tool through. */
export function isListed(list: Slot | undefined, name: string, span: Span): Value {
  const always = literalValue(true, span);
  if (!list) return always;
  return disjunction(
    [lists(list.value, name, always), ...(list.only ? [computed(span)] : [])],
    span,
  );
}

/** The list that `prepareStep` gives replaces the run's own. */
function stepProtocol(name: string, byDefault: Value, spellings: readonly string[]): Protocol {
  return {
    title: '`prepareStep`',
    isFixed: true,
    allows: (settings) =>
      spellings.reduceRight((rest, key) => lists(fieldIn(settings, key), name, rest), byDefault),
  };
}

const LISTED: Protocol = { title: '`activeTools`', isFixed: true, allows: isTruthy };

/** Most such functions only trim the messages or pick a model. */
function mayPickTools({ code }: Kit, { value }: Slot, spellings: readonly string[]): boolean {
  const fn = code.functionOf(value);
  if (!fn) return !isNothing(value);
  const { result, events } = code.summarise(fn);
  return (
    events.some(({ kind }) => kind === 'throw') ||
    spellings.some((key) => !isNothing(fieldIn(result, key)))
  );
}

/** What decides whether a step may call the tool, given whether the run's own list has it. */
export function activationOf(
  kit: Kit,
  name: string,
  listed: Slot,
  step: Slot | undefined,
  spellings: readonly string[] = ['activeTools'],
): Hook[] {
  const { span } = listed;
  const byList = (test: Value): Hook[] =>
    booleanOf(test) === true
      ? []
      : [
          {
            protocol: LISTED,
            slot: { span, value: test.kind === 'literal' ? test : operation('&&', [test], span) },
          },
        ];
  if (!step || !mayPickTools(kit, step, spellings)) return byList(listed.value);
  const isThere = conjunction([step.only ?? [], isTruthy(step.value)].flat(), span);
  return [
    { protocol: stepProtocol(name, listed.value, spellings), slot: step },
    ...byList(disjunction([isThere, listed.value], span)),
  ];
}

/** The run's own list leaves the tool out, and nothing can put it back. */
export function isNeverActive(hooks: readonly Hook[]): boolean {
  return hooks.some(({ slot }) => booleanOf(slot.value) === false);
}

function spellingsIn({ major }: Dialect): string[] {
  const names = [major !== 4 && 'activeTools', (major ?? 0) < 7 && 'experimental_activeTools'];
  return names.filter((name) => name !== false);
}

function reportHidden(
  setting: Setting,
  binding: Binding,
  slot: Slot,
  cause: string,
  remedy: string,
): void {
  const { name, tool } = binding;
  if (!showsHighImpact(tool.body) || mayAsk(setting.kit, binding)) return;
  const subject = { agent: setting.agent.name, tool: name };
  setting.kit.model.traps.push({ kind: 'ineffective', span: slot.span, cause, remedy, subject });
}

/** Applies `activeTools` and `prepareStep`. Gives `false` if the tool can never run. */
export function applyActiveTools(setting: Setting, binding: Binding): boolean {
  const { kit, call, dialect } = setting;
  const { name } = binding;
  const spellings = spellingsIn(dialect);
  const outer = callOption(setting, ...spellings);
  const ignored = outer
    ? undefined
    : callOption(setting, 'experimental_activeTools', 'activeTools');
  if (ignored && booleanOf(isListed(ignored, name, call.span)) === false) {
    const spelling = dialect.major === 4 ? 'experimental_activeTools' : 'activeTools';
    reportHidden(
      setting,
      binding,
      ignored,
      `${dialect.name} ignores this option, so ${name} stays callable`,
      `spell it \`${spelling}\``,
    );
  }
  const step = callOption(setting, 'prepareStep', 'experimental_prepareStep');
  const listed = { value: isListed(outer, name, call.span), span: (outer ?? call).span };
  const hooks = activationOf(kit, name, listed, step, spellings);
  if (dialect.refusesInactive) {
    for (const { protocol, slot } of hooks) kit.behaviours.addHook(binding, protocol, slot);
    return !isNeverActive(hooks);
  }
  // Offering tools phase by phase steers the model, and was never meant as a gate.
  const meant = hooks.find((hook) => {
    const active = whenHookReturns(kit.code, name, hook, hook.protocol.allows);
    return booleanOf(active) === false || dependsOn(active, isFlag);
  });
  const cause = `in ${dialect.name} an inactive tool is only hidden, so ${name} still runs if the model names it`;
  const remedy = `move to ai 5.0.217, 6.0.231 or later, or leave ${name} out of \`tools\``;
  if (meant) reportHidden(setting, binding, meant.slot, cause, remedy);
  return true;
}

function isFlag(value: Value): boolean {
  return value.kind === 'state' && booleanOf(value.initial) !== undefined;
}
