import { rolesOf } from '../../../behaviour/stages.js';
import { conjunction, disjunction, negate, testEach } from '../../../code/logic.js';
import { computed, literalValue } from '../../../code/make.js';
import { booleanOf, isNothing, stringOf } from '../../../code/read.js';
import type { Slot, Value } from '../../../code/value.js';
import { showsHighImpact } from '../../../model/body.js';
import { hasApproval } from '../../../model/contract.js';
import type { Binding } from '../../../model/tool.js';
import { gatesWhen } from '../../kit/checks.js';
import { optionSlot } from '../../kit/options.js';
import type { Setting } from './setting.js';

/** The condition that a list of names, or the lack of one, lets a tool through. */
function lists(names: Value, name: string): Value {
  return testEach(names, (list) => {
    if (list.kind !== 'list')
      return isNothing(list) ? literalValue(true, list.span) : computed(list.span);
    const tests = list.items.map(({ value, span, maybe, only }) => {
      const matches = testEach(value, (one) =>
        stringOf(one) === undefined ? computed(span) : literalValue(stringOf(one) === name, span),
      );
      return conjunction([matches, ...(maybe ? [only ?? computed(span)] : [])], span);
    });
    return disjunction(tests, list.span);
  });
}

function activeList({ dialect }: Setting, source: Value): Slot | undefined {
  const { major } = dialect;
  const names = [major !== 4 && 'activeTools', (major ?? 0) < 7 && 'experimental_activeTools'];
  return optionSlot(source, ...names.filter((name) => name !== false));
}

function reportHidden(
  setting: Setting,
  { name, tool, contract }: Binding,
  slot: Slot,
  cause: string,
  remedy: string,
): void {
  const isGrave = showsHighImpact(tool.body);
  if (!isGrave || [contract, tool.contract].some(hasApproval)) return;
  const subject = { agent: setting.agent.name, tool: name };
  setting.kit.model.traps.push({ kind: 'ineffective', span: slot.span, cause, remedy, subject });
}

/** Applies `activeTools` and `prepareStep`. Gives `false` if the tool can never run. */
export function applyActiveTools(setting: Setting, binding: Binding): boolean {
  const { kit, call, dialect } = setting;
  const { name } = binding;
  const outer = activeList(setting, call);
  const ignored = outer ? undefined : optionSlot(call, 'experimental_activeTools', 'activeTools');
  if (ignored && booleanOf(lists(ignored.value, name)) === false) {
    const spelling = dialect.major === 4 ? 'experimental_activeTools' : 'activeTools';
    reportHidden(
      setting,
      binding,
      ignored,
      `${dialect.name} ignores this option, so ${name} stays callable`,
      `spell it \`${spelling}\``,
    );
  }
  const byDefault = outer ? lists(outer.value, name) : literalValue(true, call.span);
  const step = optionSlot(call, 'prepareStep', 'experimental_prepareStep');
  const prepare = kit.code.functionOf(step?.value);
  const perStep = (settings: Value): Value => {
    const own = activeList(setting, settings);
    if (!own)
      return settings.kind === 'record' || isNothing(settings)
        ? byDefault
        : computed(settings.span);
    const listed = lists(own.value, name);
    return own.only
      ? disjunction(
          [
            conjunction([own.only, listed], own.span),
            conjunction([negate(own.only), byDefault], own.span),
          ],
          own.span,
        )
      : listed;
  };
  let active = prepare ? testEach(kit.code.summarise(prepare).result, perStep) : byDefault;
  if (step && !prepare && booleanOf(active) === false) active = computed(step.span);
  const slot = prepare ? step : outer;
  if (!slot || booleanOf(active) === true) return true;
  const gates = prepare ? gatesWhen(kit, active, rolesOf(prepare, []), slot.span) : [];
  if (!dialect.refusesInactive) {
    // Offering tools phase by phase steers the model, and was never meant as a gate.
    if (booleanOf(active) !== false && gates.every(({ kind }) => kind !== 'fact')) return true;
    const cause = `in ${dialect.name} an inactive tool is only hidden, so ${name} still runs if the model names it`;
    reportHidden(
      setting,
      binding,
      slot,
      cause,
      `move to ai 5.0.217, 6.0.231 or later, or leave ${name} out of \`tools\``,
    );
    return true;
  }
  binding.contract.gates.push(...gates);
  return booleanOf(active) !== false;
}
